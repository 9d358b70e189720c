; Whole functions: calls, frames, spills, conditions that leave loops, and pixel shaders.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel -stop-after=irtranslator %s -o %t.mir
; RUN: mirlab encode -mcpu=gfx900 --pipeline=llc --format=asm %t.mir | FileCheck %s
; RUN: python3 -B %S/finished.py --mirlab mirlab --gpus tahiti,fiji,gfx900,gfx1030,gfx1100,gfx1200 %s

declare float @many(float, <40 x i32>)
declare float @one(float)

; CHECK-LABEL: caller:
; CHECK:         v_writelane_b32 [[LANES:v[0-9]+]], s30
; CHECK:         s_mov_b32 s33, s32
; CHECK:         s_swappc_b64 s[30:31]
; CHECK:         s_mov_b32 s32, s33
; CHECK:         v_readlane_b32 s30, [[LANES]]
; CHECK:         s_setpc_b64 s[30:31]
define float @caller(float %x, i32 %i, <40 x i32> %v) {
  %array = alloca [16 x float], addrspace(5)
  %p = getelementptr [16 x float], ptr addrspace(5) %array, i32 0, i32 %i
  store volatile float %x, ptr addrspace(5) %p
  %r = call float @many(float %x, <40 x i32> %v)
  %s = fadd float %r, %x
  ret float %s
}

; CHECK-LABEL: tail:
; CHECK:         s_load_dwordx2 [[TARGET:s.[0-9:]+.]]
; CHECK:         s_setpc_b64 [[TARGET]]
define float @tail(float %x) {
  %r = tail call float @one(float %x)
  ret float %r
}

; CHECK-LABEL: kernel:
; CHECK:         SCRATCH_RSRC_DWORD0
; CHECK:         s_movk_i32 s32, 0x1000
; CHECK:         s_swappc_b64
define amdgpu_kernel void @kernel(i32 %i) {
  %array = alloca [16 x float], addrspace(5)
  %p = getelementptr [16 x float], ptr addrspace(5) %array, i32 0, i32 %i
  %r = call float @one(float 1.0)
  store volatile float %r, ptr addrspace(5) %p
  ret void
}

; CHECK-LABEL: crowded:
; CHECK:         buffer_store_dword {{.*}}, s32
; CHECK:         buffer_load_dword {{.*}}, s32
; CHECK:         SGPRs, {{(1.|2[0-4])}} VGPRs, occupancy 10
define void @crowded(ptr addrspace(1) %p) "amdgpu-num-vgpr"="24" {
  %a = load volatile <16 x i32>, ptr addrspace(1) %p
  %b = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <16 x i32> %a, ptr addrspace(1) %p
  store volatile <16 x i32> %b, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: condition_leaves_loop:
; CHECK:         s_andn2_b64 {{s.*}}, exec
; CHECK:         s_cbranch_execnz
; CHECK:         v_cndmask_b32_e64 v0, v1, 3, s[
define i32 @condition_leaves_loop(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %odd = phi i1 [ false, %entry ], [ %flipped, %loop ]
  %big = icmp ugt i32 %i, %k
  %flipped = xor i1 %odd, %big
  %next = lshr i32 %i, 1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = select i1 %flipped, i32 3, i32 %k
  ret i32 %r
}

; CHECK-LABEL: pixel:
; CHECK:         s_mov_b64 [[LIVE:s.*]], exec
; CHECK:         s_wqm_b64 exec, exec
; CHECK:         image_sample
; CHECK:         s_and_b64 exec, exec, [[LIVE]]
; CHECK:         exp null
define amdgpu_ps <4 x float> @pixel(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  %keep = fcmp ogt float %x, 0.0
  %s = fmul float %x, %x
  %color = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.kill(i1 %keep)
  ret <4 x float> %color
}
