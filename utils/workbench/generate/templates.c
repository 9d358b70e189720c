// What combines look for, with spaces between.
//
// `a`, `b`, `c` and `d` are values and `j` and `k` are constants, each the same wherever it stands.
// `u` is undefined, `x` and `y` are float constants, `n` is a distance within the type, `r` is what
// that lacks of the type's width, and `W` is that width. After a dot stands a predicate or a flag.
// A name in small letters is an intrinsic's.
#include "utils/workbench/generate/templates.h"

const char integer_templates[] =
    "ADD(SUB(0,a),b) ADD(a,SUB(b,a)) ADD(SUB(a,b),SUB(b,c)) ADD(SUB(a,b),SUB(c,a)) "
    "ADD(SUB(a,j),k) ADD(a,SUB(b,ADD(a,c))) SUB(ADD(a,j),k) SUB(k,ADD(a,j)) SUB(SUB(a,j),k) "
    "ADD(ADD(a,j),k) ADD(ADD(a,j),b) SUB(ADD(a,b),b) SUB(a,ADD(a,b)) SUB(0,SMIN(a,SUB(0,a))) "
    "SUB(0,AND(a,1)) SUB(a,k) MUL(a,k) MUL(a,-1) MUL(ZEXT(a),ZEXT(b)) MUL(SEXT(a),SEXT(b)) "
    "UMULH(a,k) UDIV(a,k) SDIV(a,k) UREM(a,k) SREM(a,k) UREM(a,SHL(1,b)) XOR(UDIV(a,b),UREM(a,b)) "
    "ADD(SREM(a,b),SDIV(a,b)) UDIV(LSHR(a,n),k) ADD(j,k) SHL(j,k) UDIV(j,k) SMIN(k,a) ADD(a,u) "
    "SHL(a,u) UDIV(u,a) SHL(0,a) ADD(SELECT(ICMP(a,b),j,k),n) AND(SELECT(ICMP(a,b),0,-1),c) "
    "SHL(n,SELECT(ICMP(a,b),j,k)) ABS(u) AND(ZEXT(a),ZEXT(b)) OR(TRUNC(a),TRUNC(b)) "
    "XOR(SHL(a,c),SHL(b,c)) OR(AND(a,k),AND(b,k)) AND(ADD(a,b),4294967295) AND(AND(a,j),k) "
    "AND(OR(a,j),k) XOR(AND(a,b),b) AND(a,k) OR(a,k) AND(a,a) OR(a,ZEXT(b)) AND(ZEXT(a),k) "
    "OR(OR(a,j),k) SHL(SHL(a,n),k) ASHR(ASHR(a,n),n) LSHR(a,k) ASHR(a,n) USHLSAT(USHLSAT(a,n),k) "
    "SHL(AND(SHL(a,n),b),k) LSHR(OR(LSHR(a,2),b),n) SHL(ADD(a,k),n) SHL(ZEXT(AND(a,k)),n) "
    "SHL(SEXT(LSHR(a,n)),2) ASHR(SHL(a,n),n) LSHR(SHL(a,k),n) LSHR(AND(a,k),n) AND(LSHR(a,n),k) "
    "LSHR(TRUNC(LSHR(a,n)),k) LSHR(TRUNC(LSHR(a,32)),n) SHL(a,ZEXT(AND(b,k))) "
    "BITREVERSE(SHL(BITREVERSE(a),b)) OR(SHL(a,n),LSHR(b,r)) OR(SHL(a,c),LSHR(b,SUB(W,c))) "
    "OR(SHL(a,SUB(W,c)),LSHR(a,c)) FSHL(a,a,b) FSHL(a,b,k) OR(FSHL(a,b,c),SHL(a,c)) ROTL(a,k) "
    "OR(FSHR(a,b,c),LSHR(b,c)) SEXT_INREG(LSHR(a,n)) SEXT_INREG(SEXT_INREG(a)) "
    "SEXT_INREG(AND(a,k)) SEXT_INREG(SEXT(a)) ANYEXT(TRUNC(a)) ZEXT(TRUNC(AND(a,k))) "
    "ZEXT(TRUNC.nuw(a)) SEXT(TRUNC.nsw(a)) ZEXT(ZEXT(a)) TRUNC(ZEXT(a)) ZEXT(k) TRUNC(k) "
    "ANYEXT(u) ZEXT(SELECT(ICMP(a,b),c,d)) TRUNC(SELECT(ICMP(a,b),c,k)) TRUNC(ADD(a,b)) "
    "TRUNC(AND(a,k)) TRUNC(SHL(a,n)) TRUNC(LSHR(a,k)) TRUNC(SMIN(SMAX(a,-32768),32767)) "
    "TRUNC(SMIN(SMAX(a,0),255)) TRUNC(UMIN(a,65535)) SMIN(SMAX(a,j),k) UMIN(UMAX(a,j),k) "
    "SMAX(SMIN(a,k),j) UMAX(UMIN(a,k),j) FREEZE(ADD(a,k)) FREEZE(FREEZE(a)) FREEZE(k) "
    "FREEZE(SHL(a,k)) FREEZE(ZEXT(a)) FREEZE(AND(FREEZE(a),b)) SELECT(ICMP(a,b),j,k) "
    "SELECT(ICMP(a,b),k,0) SELECT(ICMP(a,b),-1,k) SELECT(ICMP(a,b),a,b) SELECT(k,a,b) "
    "SELECT(u,a,b) SELECT(ICMP(a,b),c,c) SELECT(ICMP(a,b),ADD(c,d),ADD(c,d)) UADDO(a,k) "
    "UADDO(j,k) UADDO(ADD.nuw(a,j),k) SADDO(ADD.nsw(a,j),k) UADDO(ZEXT(a),ZEXT(b)) "
    "SSUBO(SEXT(a),k) USUBO(OR(a,j),AND(b,k)) SADDO(OR(a,j),k) UMULO(a,2) UMULO(a,0) UADDE(a,b,0) "
    "FPTOSI(u) AND(LOAD(),k) SEXT_INREG(LOAD()) ZEXT(LOAD()) ADD(SEXT(a=LOAD()),ANYEXT(a))";

const char condition_templates[] =
    "ICMP(a,k) ICMP(k,a) ICMP(j,k) ICMP(AND(a,j),k) ICMP(OR(a,j),AND(b,k)) ICMP.ne(ZEXT(a),0) "
    "ICMP.eq(AND(a,1),1) ICMP.eq(ADD(a,b),a) ICMP.ne(a,SUB(a,b)) ICMP.eq(a,XOR(b,a)) FCMP(x,a) "
    "FCMP(x,y) AND(ICMP.eq(a,0),ICMP.eq(b,0)) OR(ICMP.ne(a,0),ICMP.ne(b,0)) XOR(ICMP(a,b),1) "
    "XOR(AND(FCMP(a,b),FCMP(c,d)),1) XOR(OR(ICMP(a,b),FCMP(c,d)),1) AND(ICMP(a,j),ICMP(a,k)) "
    "OR(ICMP(a,j),ICMP(a,k)) OR(ICMP.eq(a,j),ICMP.eq(a,k)) OR(ICMP(ADD(a,n),j),ICMP(a,k)) "
    "AND(FCMP(a,b),FCMP(a,b)) OR(FCMP(a,b),FCMP(b,a)) SELECT(a,a,b) SELECT(a,b,a) SELECT(a,k,b) "
    "SELECT(a,b,k) SELECT(a,j,k)";

const char float_templates[] =
    "FADD(x,y) FMA(x,y,x) FNEG(x) FSQRT(x) FLOG2(x) FPEXT(x) FPTRUNC(x) FABS(x) SITOFP(k) "
    "UITOFP(u) FMUL(a,x) FADD(x,a) FSUB(x,a) FNEG(FNEG(a)) FABS(FNEG(a)) FABS(FABS(a)) "
    "FPTRUNC(FPEXT(a)) FADD(a,FNEG(b)) FMUL(FNEG(a),FNEG(b)) FMA(FNEG(a),FNEG(b),c) "
    "FNEG(FADD(a,b)) FNEG(FMUL(a,b)) FNEG(FMA(a,b,c)) FNEG(FMINNUM(a,x)) FNEG(FPEXT(a)) "
    "FNEG(FPTRUNC(a)) FNEG(FSIN(FNEG(a))) FMUL(FNEG(a=FMUL(b,c)),a) FNEG(rcp(a)) "
    "FNEG(fmed3(a,b,c)) FMINNUM(a,x) FPOWI(a,k) FADD(FDIV.arcp(a,c),FDIV.arcp(b,c)) "
    "FMUL(a,SELECT(ICMP(b,c),x,y)) FADD(SELECT(ICMP(a,b),x,y),x) FCANONICALIZE(FMUL(a,b)) "
    "FCANONICALIZE(FMINNUM(FADD(a,b),x)) FCANONICALIZE(FNEG(x)) rcp(FSQRT(a)) FSQRT(rcp(a)) "
    "FDIV(a,FSQRT(b)) FDIV(1.0,FSQRT(a)) FPTRUNC(fmed3(FPEXT(a),FPEXT(b),x)) UITOFP(AND(a,255)) "
    "UITOFP(AND(LSHR(a,16),255)) SITOFP(ZEXT(a)) UITOFP(LSHR(a,24)) FADD(FMUL(a,b),c) "
    "FADD(FMUL(a,b),FMUL(c,d)) FSUB(FMUL(a,b),c) FSUB(FNEG(FMUL(a,b)),c) FADD(FPEXT(FMUL(a,b)),c) "
    "FSUB(FPEXT(FMUL(a,b)),c) FSUB(FPEXT(FNEG(FMUL(a,b))),c) FSUB(FNEG(FPEXT(FMUL(a,b))),c) "
    "FADD(FMA(a,b,FMUL(c,d)),a) FADD(FMA(a,b,FPEXT(FMUL(c,d))),a) "
    "FADD(FPEXT(FMA(a,b,FMUL(c,d))),a) SELECT(FCMP(a,b),a,b) SELECT(FCMP(a,x),a,x) "
    "SELECT(FCMP(a,b),b,a) FMINNUM(FMAXNUM(a,x),y) FMINNUM(FMAXNUM(FMUL(a,b),0.0),1.0) "
    "FMAXNUM(FMINNUM(a,1.0),0.0) FMINNUM_IEEE(FMAXNUM_IEEE(a,x),y) fmed3(FMUL(a,b),0.0,1.0) "
    "fmed3(1.0,a,0.0)";
