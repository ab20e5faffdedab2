;; Lists where the separators, line ends and one special byte are in a slice of text, sixteen bytes at a time.
(module
  (memory (export "memory") 1)

  ;; The text is at address 0, and is followed by bytes that are no marks up to a multiple of 16.
  ;; Writes `origin` plus each mark's offset as 32-bit integers from `out` on, and gives the address after the last.
  (func (export "mark")
    (param $length i32) (param $separator i32) (param $special i32) (param $origin i32) (param $out i32) (result i32)
    (local $at i32) (local $found i32) (local $to i32) (local $bytes v128) (local $separators v128) (local $specials v128)
    (local.set $separators (i8x16.splat (local.get $separator)))
    (local.set $specials (i8x16.splat (local.get $special)))
    (loop $blocks
      (local.set $bytes (v128.load (local.get $at)))
      (local.set $found
        (i8x16.bitmask
          (v128.or
            (v128.or
              (i8x16.eq (local.get $bytes) (local.get $separators))
              (i8x16.eq (local.get $bytes) (local.get $specials)))
            (v128.or
              (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x0d)))
              (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x0a)))))))

      ;; Each bit of `found` is a mark. They are written four at a time, even where there are fewer, because a branch
      ;; on their number would often be mispredicted. The next block overwrites the surplus.
      (local.set $to (local.get $out))
      (local.set $out (i32.add (local.get $out) (i32.shl (i32.popcnt (local.get $found)) (i32.const 2))))
      (loop $fours
        (i32.store offset=0 (local.get $to) (i32.add (local.get $origin) (i32.ctz (local.get $found))))
        (local.set $found (i32.and (local.get $found) (i32.sub (local.get $found) (i32.const 1))))
        (i32.store offset=4 (local.get $to) (i32.add (local.get $origin) (i32.ctz (local.get $found))))
        (local.set $found (i32.and (local.get $found) (i32.sub (local.get $found) (i32.const 1))))
        (i32.store offset=8 (local.get $to) (i32.add (local.get $origin) (i32.ctz (local.get $found))))
        (local.set $found (i32.and (local.get $found) (i32.sub (local.get $found) (i32.const 1))))
        (i32.store offset=12 (local.get $to) (i32.add (local.get $origin) (i32.ctz (local.get $found))))
        (local.set $found (i32.and (local.get $found) (i32.sub (local.get $found) (i32.const 1))))
        (local.set $to (i32.add (local.get $to) (i32.const 16)))
        (br_if $fours (local.get $found)))

      (local.set $origin (i32.add (local.get $origin) (i32.const 16)))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $blocks (i32.lt_u (local.get $at) (local.get $length))))
    (local.get $out)))
