(func $grow (param $var0 i32) (param $var1 i32) (param $var2 i32)
  (local $var3 i32) (local $var4 i32) (local $var5 i32) (local $var6 i32)
  block
    block $label2
      block $label1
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
          local.set $var3
          local.get $var3
          i32.eqz
          br_if $label0
          i32.const 0
          i32.load offset=HEAP_STATE+0
          local.set $var4
          i32.const 16
          i32.const 0
          i32.load offset=HEAP_STATE+4
          local.get $var4
          i32.sub
          i32.le_u
          if (result i32)
            i32.const 0
            local.get $var4
            i32.const 16
            i32.add
            i32.store offset=HEAP_STATE+0
            local.get $var4
          else
            i32.const 16
            call $env.allocate
            local.set $var5
            local.get $var5
            i32.eqz
            if
              br $label1
            end
            local.get $var5
          end
          local.set $var4
          local.get $var4
          i32.const <Sample>
          i32.store
          local.get $var4
          local.set $var3
          local.get $var0
          i32.const 12
          i32.add
          local.set $var4
          local.get $var4
          local.get $var3
          i32.store
          local.get $var4
          i32.const 9
          i32.shr_u
          i32.const 1
          i32.store8 offset=67108864
          return
          unreachable
        end $label0
        i32.const 2
        local.set $var6
        br $label2
      end $label1
      i32.const 4
      local.set $var6
    end $label2
    i32.const 0
    local.get $var0
    i32.store offset=SCRATCH+0
  end
  local.get $var6
  i32.const 0
  i32.load offset=Globals.status
  i32.const 1
  i32.eq
  i32.and
  i32.eqz
  if
    local.get $var6
    i32.const 1
    i32.shr_u
    call $env.unwind
  end
)
