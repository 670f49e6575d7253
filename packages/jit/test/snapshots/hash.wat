(func $hash (param $var0 i32) (param $var1 i32) (param $var2 i32) (result i32)
  (local $var3 i32) (local $var4 i64) (local $var5 i64) (local $var6 i32) (local $var7 i32) (local $var8 i32) (local $var9 i32) (local $var10 i32) (local $var11 i32) (local $var12 i32) (local $var13 i32) (local $var14 i32) (local $var15 i32)
  block $label5
    block
      block $label1
        block
          block $label0
            local.get $var0
            i32.eqz
            br_if $label0
            local.get $var0
            i32.load offset=8
            local.set $var3
            i32.const 0
            i64.extend_i32_s
            local.set $var4
            local.get $var3
            i64.extend_i32_s
            i64.const -1
            i64.add
            local.set $var5
            local.get $var4
            i32.const 0
            i64.extend_i32_s
            i64.add
            local.get $var3
            i64.extend_i32_u
            i64.lt_u
            local.get $var5
            i32.const 0
            i64.extend_i32_s
            i64.add
            local.get $var3
            i64.extend_i32_u
            i64.lt_u
            i32.and
            local.get $var5
            local.get $var4
            i64.lt_s
            i32.or
            i32.eqz
            br_if $label0
            i32.const 0
            i32.const 0
            local.set $var7
            local.set $var6
            loop $label4
              block $label2
                local.get $var3
                local.set $var13
                i32.const 0
                i32.load offset=Globals.fuel
                i32.const 0
                i32.lt_s
                if
                  call $env.refuel
                  i32.eqz
                  if
                    br $label1
                  end
                end
                local.get $var3
                local.get $var7
                i32.sub
                local.set $var14
                local.get $var14
                i32.const 21888
                i32.gt_u
                if
                  local.get $var7
                  local.get $var3
                  i32.lt_s
                  if
                    i32.const 21888
                    local.set $var14
                    local.get $var7
                    i32.const 21888
                    i32.add
                    local.set $var13
                  else
                    i32.const 0
                    local.set $var14
                  end
                end
                i32.const 0
                i32.const 0
                i32.load offset=Globals.fuel
                local.get $var14
                i32.const 6
                i32.mul
                i32.const 4
                i32.shr_u
                i32.sub
                i32.store offset=Globals.fuel
                local.get $var13
                local.set $var8
                local.get $var6
                local.get $var7
                local.set $var10
                local.set $var9
                loop $label3
                  local.get $var10
                  local.get $var8
                  i32.lt_s
                  i32.eqz
                  br_if $label2
                  local.get $var9
                  i32.const 31
                  i32.mul
                  local.get $var0
                  local.get $var10
                  i32.const 2
                  i32.shl
                  i32.add
                  i32.load offset=16
                  i32.add
                  local.set $var11
                  local.get $var10
                  i32.const 1
                  i32.add
                  local.set $var12
                  local.get $var11
                  local.get $var12
                  local.set $var10
                  local.set $var9
                  br $label3
                end $label3
              end $label2
              local.get $var8
              local.get $var3
              i32.ne
              if
                local.get $var9
                local.get $var10
                local.set $var7
                local.set $var6
                br $label4
              end
            end $label4
            local.get $var9
            return
            unreachable
          end $label0
          i32.const 2
          local.set $var15
        end
        i32.const 0
        local.get $var0
        i32.store offset=SCRATCH+0
        br $label5
      end $label1
      i32.const 4
      local.set $var15
    end
    i32.const 0
    local.get $var0
    i32.store offset=SCRATCH+0
    i32.const 0
    local.get $var6
    i32.store offset=SCRATCH+4
    i32.const 0
    local.get $var7
    i32.store offset=SCRATCH+8
  end $label5
  local.get $var15
  i32.const 0
  i32.load offset=Globals.status
  i32.const 1
  i32.eq
  i32.and
  i32.eqz
  if
    local.get $var15
    i32.const 1
    i32.shr_u
    call $env.unwind
  end
  i32.const 0
)
