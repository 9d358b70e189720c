; Plain arithmetic in inline assembly is encoded, and anything else is refused.
; RUN: not mirlab encode -mtriple=amdgcn -mcpu=gfx900 --format=asm %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=ERROR --implicit-check-not=error: < %t

; CHECK-LABEL: arithmetic:
; CHECK:         s_mov_b32 [[K:s[0-9]+]], 0x1234
; CHECK:         v_add_f32_e32 [[SUM:v[0-9]+]], 1.0, v0
; CHECK:         v_mul_f32_e64 v0, [[SUM]], [[K]]
; CHECK:         s_mov_b64 s[8:9], -1
; CHECK-NEXT:    s_nop 3
define float @arithmetic(float %x) {
  %k = call i32 asm sideeffect "s_mov_b32 $0, 0x1234 ; a comment", "=s"()
  %sum = call float asm sideeffect "v_add_f32 $0, 1.0, $1", "=v,v"(float %x)
  %product = call float asm sideeffect "v_mul_f32 $0, $1, $2", "=v,v,s"(float %sum, i32 %k)
  call void asm sideeffect "s_mov_b64 s[8:9], -1\0As_nop 3", "~{s[8:9]}"()
  ret float %product
}

; ERROR: error: {{.*}} inline assembly other than plain arithmetic (in function: memory)
define i32 @memory(i32 %address) {
  %r = call i32 asm sideeffect "ds_read_b32 $0, $1", "=v,v"(i32 %address)
  ret i32 %r
}

; ERROR: error: {{.*}} (in function: modifier)
define float @modifier(float %x) {
  %r = call float asm "v_add_f32 $0, $1, $1 clamp", "=v,v"(float %x)
  ret float %r
}

; ERROR: error: {{.*}} (in function: wrong_width)
define void @wrong_width() {
  call void asm sideeffect "s_mov_b64 s8, 0", ""()
  ret void
}
