#include "textflag.h"

// KEEP tests eight values, which LOAD widens to 32 bits, and stores eight row
// numbers with those that passed in front. The output advances only past those.
#define KEEP(loop, LOAD, width) \
loop:                           \
	LOAD      (SI), Y4          \
	VPSUBD    Y0, Y4, Y4        \
	VPMINUD   Y1, Y4, Y5        \
	VPCMPEQD  Y4, Y5, Y5        \
	VMOVMSKPS Y5, DX            \
	VPMOVZXBD (R8)(DX*8), Y4    \
	VPADDD    Y2, Y4, Y4        \
	VMOVDQU   Y4, (DI)(AX*4)    \
	POPCNTL   DX, DX            \
	ADDQ      DX, AX            \
	VPADDD    Y3, Y2, Y2        \
	ADDQ      $(8*width), SI    \
	SUBQ      $8, CX            \
	JNZ       loop              \
	JMP       done

#define BROADCAST(X, Y) \
	VMOVD        DX, X  \
	VPBROADCASTD X, Y

// func keepRangeAVX2(values unsafe.Pointer, width, count int, low, span, first uint32, room *int32, table *[256][8]uint8) (kept int)
TEXT ·keepRangeAVX2(SB), NOSPLIT, $0-64
	MOVQ values+0(FP), SI
	MOVQ width+8(FP), BX
	MOVQ count+16(FP), CX
	MOVL low+24(FP), DX
	BROADCAST(X0, Y0)
	MOVL span+28(FP), DX
	BROADCAST(X1, Y1)
	MOVL first+32(FP), DX
	BROADCAST(X2, Y2)
	MOVL $8, DX
	BROADCAST(X3, Y3)
	MOVQ room+40(FP), DI
	MOVQ table+48(FP), R8
	XORQ AX, AX
	CMPQ BX, $2
	JEQ  from16
	JGT  from32
	KEEP(from8, VPMOVZXBD, 1)
	KEEP(from16, VPMOVZXWD, 2)
	KEEP(from32, VMOVDQU, 4)

done:
	VZEROUPPER
	MOVQ AX, kept+56(FP)
	RET

// WIDEN does one register's worth at a time: lanes values of a width.
#define WIDEN(loop, LOAD, ADD, lanes, width) \
loop:                            \
	LOAD    (SI), Y1             \
	ADD     Y0, Y1, Y1           \
	VMOVDQU Y1, (DI)             \
	ADDQ    $(lanes*width), SI   \
	ADDQ    $32, DI              \
	SUBQ    $lanes, CX           \
	JNZ     loop                 \
	JMP     done

// func widenAVX2(dst, src unsafe.Pointer, dstWidth, srcWidth, count int, base int64)
TEXT ·widenAVX2(SB), NOSPLIT, $0-48
	MOVQ  dst+0(FP), DI
	MOVQ  src+8(FP), SI
	MOVQ  dstWidth+16(FP), AX
	MOVQ  srcWidth+24(FP), BX
	MOVQ  count+32(FP), CX
	MOVQ  base+40(FP), DX
	VMOVQ DX, X0
	CMPQ  AX, $8
	JEQ   words

	VPBROADCASTD X0, Y0
	CMPQ         BX, $2
	JEQ          codesFrom16
	WIDEN(codesFrom8, VPMOVZXBD, VPADDD, 8, 1)
	WIDEN(codesFrom16, VPMOVZXWD, VPADDD, 8, 2)

words:
	VPBROADCASTQ X0, Y0
	CMPQ         BX, $2
	JEQ          from16
	JGT          from32
	WIDEN(from8, VPMOVZXBQ, VPADDQ, 4, 1)
	WIDEN(from16, VPMOVZXWQ, VPADDQ, 4, 2)
	WIDEN(from32, VPMOVZXDQ, VPADDQ, 4, 4)

done:
	VZEROUPPER
	RET

// GATHER takes eight rows at a time: by VECTOR if they are consecutive, and
// otherwise by reading each with READ and storing it with STORE.
#define GATHER(loop, each, next, VECTOR, READ, STORE, width, dstWidth) \
loop:                               \
	MOVL  (R8), AX                  \
	MOVL  28(R8), BX                \
	SUBL  AX, BX                    \
	XORL  R9, R9                    \
	CMPL  BX, $7                    \
	JNE   each                      \
	LEAQ  (SI)(AX*width), AX        \
	VECTOR                          \
	JMP   next                      \
each:                               \
	MOVL  (R8)(R9*4), AX            \
	READ  (SI)(AX*width), AX        \
	ADDQ  DX, AX                    \
	STORE AX, (DI)(R9*dstWidth)     \
	INCL  R9                        \
	CMPL  R9, $8                    \
	JNE   each                      \
next:                               \
	ADDQ  $32, R8                   \
	ADDQ  $(8*dstWidth), DI         \
	SUBQ  $8, CX                    \
	JNZ   loop                      \
	JMP   done

#define CODES(LOAD) LOAD (AX), Y1; VPADDD Y0, Y1, Y1; VMOVDQU Y1, (DI)

#define WORDS(LOAD, half) \
	LOAD (AX), Y1; VPADDQ Y0, Y1, Y1; VMOVDQU Y1, (DI); \
	LOAD half(AX), Y1; VPADDQ Y0, Y1, Y1; VMOVDQU Y1, 32(DI)

// func gatherAVX2(dst, src unsafe.Pointer, dstWidth, srcWidth, count int, base int64, rows *int32)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-56
	MOVQ  dst+0(FP), DI
	MOVQ  src+8(FP), SI
	MOVQ  dstWidth+16(FP), AX
	MOVQ  srcWidth+24(FP), BX
	MOVQ  count+32(FP), CX
	MOVQ  base+40(FP), DX
	MOVQ  rows+48(FP), R8
	VMOVQ DX, X0
	CMPQ  AX, $8
	JEQ   words

	VPBROADCASTD X0, Y0
	CMPQ         BX, $2
	JEQ          codesFrom16
	GATHER(codesFrom8, eachCode8, nextCodes8, CODES(VPMOVZXBD), MOVBLZX, MOVL, 1, 4)
	GATHER(codesFrom16, eachCode16, nextCodes16, CODES(VPMOVZXWD), MOVWLZX, MOVL, 2, 4)

words:
	VPBROADCASTQ X0, Y0
	CMPQ         BX, $2
	JEQ          from16
	JGT          from32
	GATHER(from8, each8, next8, WORDS(VPMOVZXBQ, 4), MOVBLZX, MOVQ, 1, 8)
	GATHER(from16, each16, next16, WORDS(VPMOVZXWQ, 8), MOVWLZX, MOVQ, 2, 8)
	GATHER(from32, each32, next32, WORDS(VPMOVZXDQ, 16), MOVL, MOVQ, 4, 8)

done:
	VZEROUPPER
	RET
