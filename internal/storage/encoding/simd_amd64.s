#include "go_asm.h"
#include "textflag.h"

// The processor's own prefetching stops at each page, and a block is about that long. So the loops
// that read a file ask for the bytes this far on, which at a block's end are those of the next.
#define AHEAD 1024

// SPREAD leaves eight codes in the lanes of Y0 and Y1. They take BX bytes, and their pairs begin at 0, R8, R9 and R10.
#define SPREAD \
	PREFETCHT0  AHEAD(SI)                \
	VMOVDQU     (SI), X0                 \
	VINSERTI128 $1, (SI)(R8*1), Y0, Y0   \
	VMOVDQU     (SI)(R9*1), X1           \
	VINSERTI128 $1, (SI)(R10*1), Y1, Y1  \
	VPSHUFB     Y8, Y0, Y0               \
	VPSHUFB     Y9, Y1, Y1               \
	VPSRLVQ     Y10, Y0, Y0              \
	VPSRLVQ     Y11, Y1, Y1              \
	VPAND       Y12, Y0, Y0              \
	VPAND       Y12, Y1, Y1

#define STORE(loop) \
	VPADDQ  Y14, Y0, Y0 \
	VPADDQ  Y14, Y1, Y1 \
	VMOVDQU Y0, (DI)    \
	VMOVDQU Y1, 32(DI)  \
	ADDQ    BX, SI      \
	ADDQ    $64, DI     \
	SUBQ    $8, CX      \
	JNZ     loop        \
	VZEROUPPER          \
	RET

#define BROADCASTQ(X, Y) \
	VMOVQ        DX, X \
	VPBROADCASTQ X, Y

#define BROADCASTD(X, Y) \
	VMOVD        DX, X \
	VPBROADCASTD X, Y

// func unpackAVX2(dst *int64, src unsafe.Pointer, count int, width uint, how *spreading, mask, step uint64, base int64)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-64
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    count+16(FP), CX
	MOVQ    width+24(FP), BX
	MOVQ    how+32(FP), AX
	VMOVDQU (AX), Y8
	VMOVDQU 32(AX), Y9
	VMOVDQU 64(AX), Y10
	VMOVDQU 96(AX), Y11
	MOVQ    BX, R8
	SHRQ    $2, R8
	MOVQ    BX, R9
	SHRQ    $1, R9
	LEAQ    (BX)(BX*2), R10
	SHRQ    $2, R10
	MOVQ    mask+40(FP), DX
	BROADCASTQ(X12, Y12)
	MOVQ    base+56(FP), DX
	BROADCASTQ(X14, Y14)
	MOVQ    step+48(FP), DX
	BROADCASTQ(X13, Y13)
	CMPQ    DX, $1
	JNE     stepped

plain:
	SPREAD
	STORE(plain)

stepped:
	SPREAD
	VPMULUDQ Y13, Y0, Y0
	VPMULUDQ Y13, Y1, Y1
	STORE(stepped)

// func unpackNarrowAVX2(dst *int32, src unsafe.Pointer, count int, width uint, how *spreading, mask uint32, base, step int32)
TEXT ·unpackNarrowAVX2(SB), NOSPLIT, $0-52
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    count+16(FP), CX
	MOVQ    width+24(FP), BX
	MOVQ    how+32(FP), AX
	VMOVDQU (AX), Y8
	VMOVDQU 64(AX), Y10
	MOVQ    BX, R9
	SHRQ    $1, R9
	MOVL    mask+40(FP), DX
	BROADCASTD(X12, Y12)
	MOVL    base+44(FP), DX
	BROADCASTD(X14, Y14)
	MOVL    step+48(FP), DX
	BROADCASTD(X13, Y13)

loop:
	PREFETCHT0  AHEAD(SI)
	VMOVDQU     (SI), X0
	VINSERTI128 $1, (SI)(R9*1), Y0, Y0
	VPSHUFB     Y8, Y0, Y0
	VPSRLVD     Y10, Y0, Y0
	VPAND       Y12, Y0, Y0
	VPMULLD     Y13, Y0, Y0
	VPADDD      Y14, Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        BX, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JNZ         loop
	VZEROUPPER
	RET

// sumNarrowAVX2 sums eight values within their register, so that only one addition waits for the sum before them, in Y3.
// func sumNarrowAVX2(values *int32, count int, before int32)
TEXT ·sumNarrowAVX2(SB), NOSPLIT, $0-20
	MOVQ values+0(FP), DI
	MOVQ count+8(FP), CX
	MOVL before+16(FP), DX
	BROADCASTD(X3, Y3)

loop:
	VMOVDQU    (DI), Y0
	VPSLLDQ    $4, Y0, Y1
	VPADDD     Y1, Y0, Y0
	VPSLLDQ    $8, Y0, Y1
	VPADDD     Y1, Y0, Y0
	VPSHUFD    $0xff, Y0, Y1     // Each half's total, in all its lanes.
	VPERM2I128 $0x01, Y1, Y1, Y2 // The other half's.
	VPADDD     Y3, Y2, Y4
	VPBLENDD   $0xf0, Y4, Y3, Y5
	VPADDD     Y5, Y0, Y0
	VMOVDQU    Y0, (DI)
	VPADDD     Y1, Y2, Y2
	VPADDD     Y2, Y3, Y3
	ADDQ       $32, DI
	SUBQ       $8, CX
	JNZ        loop
	VZEROUPPER
	RET

// func widenAVX2(dst *int64, codes *int32, count int, step uint64, base int64)
TEXT ·widenAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ codes+8(FP), SI
	MOVQ count+16(FP), CX
	MOVQ step+24(FP), DX
	BROADCASTQ(X13, Y13)
	MOVQ base+32(FP), DX
	BROADCASTQ(X14, Y14)
	MOVQ $32, BX

loop:
	VPMOVZXDQ (SI), Y0
	VPMOVZXDQ 16(SI), Y1
	VPMULUDQ  Y13, Y0, Y0
	VPMULUDQ  Y13, Y1, Y1
	STORE(loop)

// func pluckBMI2(dst *int64, rows *int32, count int, p *codes, mask uint32)
TEXT ·pluckBMI2(SB), NOSPLIT, $0-36
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), R8
	MOVQ count+16(FP), CX
	MOVQ p+24(FP), AX
	MOVL mask+32(FP), R12
	MOVQ codes_data(AX), SI
	MOVQ (codes_frame+frame_base)(AX), R9
	MOVQ (codes_frame+frame_step)(AX), R10
	MOVQ (codes_frame+frame_width)(AX), R11
	XORQ R13, R13

loop:
	MOVL       (R8)(R13*4), AX
	ANDL       R12, AX
	IMULL      R11, AX
	MOVL       AX, BX
	SHRL       $3, BX
	ANDL       $7, AX
	PREFETCHT0 AHEAD(SI)(BX*1)
	SHRXQ      AX, (SI)(BX*1), AX
	BZHIQ      R11, AX, AX
	IMULQ      R10, AX
	ADDQ       R9, AX
	MOVQ       AX, (DI)(R13*8)
	INCQ       R13
	CMPQ       R13, CX
	JNE        loop
	RET

// DIVIDE converts four integers, for which AVX2 has no instruction, by adding them to the bits of the rounder.
#define DIVIDE \
	VPADDQ (DI), Y1, Y0 \
	VSUBPD Y1, Y0, Y0   \
	VDIVPD Y2, Y0, Y0

#define NEXT(loop) \
	VMOVDQU Y0, (DI) \
	ADDQ    $32, DI  \
	SUBQ    $4, CX   \
	JNZ     loop     \
	VZEROUPPER       \
	RET

// func toFloatsAVX2(words *int64, count int, power, rounder float64, single bool)
TEXT ·toFloatsAVX2(SB), NOSPLIT, $0-33
	MOVQ         words+0(FP), DI
	MOVQ         count+8(FP), CX
	VBROADCASTSD power+16(FP), Y2
	VBROADCASTSD rounder+24(FP), Y1
	CMPB         single+32(FP), $0
	JNE          singles

doubles:
	DIVIDE
	NEXT(doubles)

singles:
	DIVIDE
	VCVTPD2PSY Y0, X0
	VCVTPS2PD  X0, Y0
	NEXT(singles)

// PICK takes eight rows at a time: by COPY if they are consecutive, and otherwise each by MOVE.
#define PICK(loop, each, next, COPY, MOVE, size) \
loop:                        \
	MOVL (R8), AX            \
	MOVL 28(R8), BX          \
	SUBL AX, BX              \
	XORL R9, R9              \
	CMPL BX, $7              \
	JNE  each                \
	ANDL DX, AX              \
	LEAQ (SI)(AX*size), AX   \
	COPY                     \
	JMP  next                \
each:                        \
	MOVL (R8)(R9*4), AX      \
	ANDL DX, AX              \
	MOVE (SI)(AX*size), AX   \
	MOVE AX, (DI)(R9*size)   \
	INCL R9                  \
	CMPL R9, $8              \
	JNE  each                \
next:                        \
	ADDQ $32, R8             \
	ADDQ $(8*size), DI       \
	SUBQ $8, CX              \
	JNZ  loop                \
	VZEROUPPER               \
	RET

#define COPY32 VMOVDQU (AX), Y0; VMOVDQU Y0, (DI)
#define COPY64 COPY32; VMOVDQU 32(AX), Y0; VMOVDQU Y0, 32(DI)

// func pickAVX2(dst, values unsafe.Pointer, rows *int32, count, size int, mask uint32)
TEXT ·pickAVX2(SB), NOSPLIT, $0-44
	MOVQ dst+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ rows+16(FP), R8
	MOVQ count+24(FP), CX
	MOVL mask+40(FP), DX
	CMPQ size+32(FP), $8
	JEQ  wide
	PICK(narrow, eachNarrow, nextNarrow, COPY32, MOVL, 4)
	PICK(wide, eachWide, nextWide, COPY64, MOVQ, 8)

// LIST stores the eight row numbers from Y2 on, with those whose bit is set in DX in front, and advances only past those.
#define LIST(loop, size) \
	VPMOVZXBD (R8)(DX*8), Y4 \
	VPADDD    Y2, Y4, Y4     \
	VMOVDQU   Y4, (DI)(AX*4) \
	POPCNTL   DX, DX         \
	ADDQ      DX, AX         \
	VPADDD    Y3, Y2, Y2     \
	ADDQ      $(8*size), SI  \
	SUBQ      $8, CX         \
	JNZ       loop           \
	VZEROUPPER

// func keepNarrowAVX2(values *int32, count int, from, span, first uint32, room *int32, table *[256][8]uint8) (kept int)
TEXT ·keepNarrowAVX2(SB), NOSPLIT, $0-56
	MOVQ values+0(FP), SI
	MOVQ count+8(FP), CX
	MOVL from+16(FP), DX
	BROADCASTD(X0, Y0)
	MOVL span+20(FP), DX
	BROADCASTD(X1, Y1)
	MOVL first+24(FP), DX
	BROADCASTD(X2, Y2)
	MOVL $8, DX
	BROADCASTD(X3, Y3)
	MOVQ room+32(FP), DI
	MOVQ table+40(FP), R8
	XORQ AX, AX

loop:
	VMOVDQU   (SI), Y4
	VPSUBD    Y0, Y4, Y4
	VPMINUD   Y1, Y4, Y5
	VPCMPEQD  Y4, Y5, Y5
	VMOVMSKPS Y5, DX
	LIST(loop, 4)
	MOVQ      AX, kept+48(FP)
	RET

// OUTSIDE sets a bit for each of four words that is less than Y0 or greater than Y1.
#define OUTSIDE(offset, bits) \
	VMOVDQU   offset(SI), Y4 \
	VPCMPGTQ  Y4, Y0, Y5     \
	VPCMPGTQ  Y1, Y4, Y4     \
	VPOR      Y4, Y5, Y5     \
	VMOVMSKPD Y5, bits

// func keepAVX2(values *int64, count int, low, high int64, first uint32, room *int32, table *[256][8]uint8) (kept int)
TEXT ·keepAVX2(SB), NOSPLIT, $0-64
	MOVQ values+0(FP), SI
	MOVQ count+8(FP), CX
	MOVQ low+16(FP), DX
	BROADCASTQ(X0, Y0)
	MOVQ high+24(FP), DX
	BROADCASTQ(X1, Y1)
	MOVL first+32(FP), DX
	BROADCASTD(X2, Y2)
	MOVL $8, DX
	BROADCASTD(X3, Y3)
	MOVQ room+40(FP), DI
	MOVQ table+48(FP), R8
	XORQ AX, AX

loop:
	OUTSIDE(0, DX)
	OUTSIDE(32, BX)
	SHLL $4, BX
	ORL  BX, DX
	XORL $0xff, DX
	LIST(loop, 8)
	MOVQ AX, kept+56(FP)
	RET

// SURVEY takes four words into a low and a high, and counts in Y4 those that equal the word before.
#define SURVEY(offset, low, high) \
	VMOVDQU   (offset+8)(SI), Y5 \
	VPCMPGTQ  Y5, low, Y6        \
	VPBLENDVB Y6, Y5, low, low   \
	VPCMPGTQ  high, Y5, Y6       \
	VPBLENDVB Y6, Y5, high, high \
	VPCMPEQQ  offset(SI), Y5, Y6 \
	VPSUBQ    Y6, Y4, Y4

// func surveyAVX2(values *int64, count int, lanes unsafe.Pointer)
TEXT ·surveyAVX2(SB), NOSPLIT, $0-24
	MOVQ         values+0(FP), SI
	MOVQ         count+8(FP), CX
	MOVQ         lanes+16(FP), DI
	VPBROADCASTQ (SI), Y0
	VMOVDQA      Y0, Y1
	VMOVDQA      Y0, Y2
	VMOVDQA      Y0, Y3
	VPXOR        Y4, Y4, Y4

loop:
	SURVEY(0, Y0, Y2)
	SURVEY(32, Y1, Y3)
	ADDQ    $64, SI
	SUBQ    $8, CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VMOVDQU Y4, 128(DI)
	VZEROUPPER
	RET
