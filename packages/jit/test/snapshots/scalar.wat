(func $scalar (param $var0 i32) (param $var1 i32) (param $var2 i32) (param $var3 i32) (result i32)
  (local $var4 i32) (local $var5 i32)
  block $label2
    block
      block $label1
        block
          block $label0
            i32.const <Sample>
            i32.load offset=state
            i32.const 4
            i32.eq
            i32.const <Sample>
            i32.load offset=initializer
            i32.const 0
            i32.load offset=Globals.thread
            i32.eq
            i32.or
            local.set $var4
            local.get $var4
            i32.eqz
            br_if $label0
            local.get $var1
            i32.eqz
            br_if $label1
            local.get $var1
            i32.const -1
            i32.eq
            if (result i32)
              i32.const 0
              i32.const 100
              i32.sub
            else
              i32.const 100
              local.get $var1
              i32.div_s
            end
            local.set $var4
            local.get $var4
            local.get $var0
            i32.add
            return
            unreachable
          end $label0
          i32.const 2
          local.set $var5
        end
        i32.const 0
        local.get $var0
        i32.store offset=SCRATCH+0
        i32.const 0
        local.get $var1
        i32.store offset=SCRATCH+4
        br $label2
      end $label1
      i32.const 0
      local.get $var0
      i32.store offset=SCRATCH+20
      i32.const 4
      local.set $var5
    end
    i32.const 0
    local.get $var1
    i32.store offset=SCRATCH+16
  end $label2
  local.get $var5
  i32.const 0
  i32.load offset=Globals.status
  i32.const 1
  i32.eq
  i32.and
  i32.eqz
  if
    local.get $var5
    i32.const 1
    i32.shr_u
    call $env.unwind
  end
  i32.const 0
)
