(func $call (param $var0 i32) (param $var1 i32) (param $var2 i32)
  (local $var3 i32) (local $var4 i32)
  block $label4
    block
      block $label2
        block $label3
          block $label1
            block $label0
              i32.const 0
              i32.load offset=Globals.fuel
              i32.const 1
              i32.sub
              local.set $var3
              i32.const 0
              local.get $var3
              i32.store offset=Globals.fuel
              local.get $var3
              local.get $var2
              i32.const 8
              i32.sub
              local.tee $var2
              i32.const 32
              i32.sub
              i32.or
              i32.const 0
              i32.lt_s
              if
                local.get $var2
                i32.const 32
                i32.lt_s
                if
                  br $label0
                end
                call $env.refuel
                i32.eqz
                if
                  br $label0
                end
              end
              local.get $var0
              i32.eqz
              br_if $label1
              local.get $var2
              i32.const 1
              i32.store offset=CALL_SITES
              local.get $var0
              i32.const <run>
              local.get $var2
              i32.const <run>
              i32.load offset=entry
              local.set $var3
              local.get $var3
              i32.eqz
              if
                i32.const 2
                local.set $var3
              end
              local.get $var3
              call_indirect (param i32 i32 i32)
              i32.const 0
              i32.load offset=Globals.status
              br_if $label2
              return
              unreachable
            end $label0
            i32.const 4
            local.set $var4
            br $label3
          end $label1
          i32.const 6
          local.set $var4
        end $label3
        i32.const 0
        local.get $var0
        i32.store offset=SCRATCH+0
        br $label4
      end $label2
      i32.const 3
      local.set $var4
    end
  end $label4
  local.get $var4
  i32.const 0
  i32.load offset=Globals.status
  i32.const 1
  i32.eq
  i32.and
  i32.eqz
  if
    local.get $var4
    i32.const 1
    i32.shr_u
    call $env.unwind
  end
)
