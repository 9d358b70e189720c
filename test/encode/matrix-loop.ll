; A sum stays in its accumulators from round to round.
; RUN: llc -mtriple=amdgcn -mcpu=gfx908 -global-isel -stop-after=irtranslator %s -o %t.mir
; RUN: mirlab encode -mcpu=gfx908 --pipeline=llc --format=asm %t.mir | FileCheck %s
; RUN: python3 -B %S/finished.py --mirlab mirlab --gpus gfx908,gfx90a,gfx942,gfx950 %s

; CHECK:     [[LOOP:.L.*]]:
; CHECK-NOT:   v_accvgpr
; CHECK:       v_mfma_f32_16x16x1f32 [[SUM:a.0:15.]], {{.*}}, [[SUM]]
; CHECK-NOT:   v_accvgpr
; CHECK:       s_cbranch_{{.*}} [[LOOP]]
define amdgpu_kernel void @sum(ptr addrspace(1) %out, float %x) {
entry:
  br label %loop
loop:
  %sum = phi <16 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %more = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %x, float 2.0, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 16
  br i1 %done, label %exit, label %loop
exit:
  store <16 x float> %more, ptr addrspace(1) %out
  ret void
}
