(func $max (param $var0 i32) (param $var1 i32) (param $var2 i32) (param $var3 i32) (result i32)
  (local $var4 i32)
  block $label0
    local.get $var1
    local.get $var0
    i32.lt_s
    i32.eqz
    br_if $label0
    local.get $var0
    return
  end $label0
  local.get $var1
  return
  unreachable
)
