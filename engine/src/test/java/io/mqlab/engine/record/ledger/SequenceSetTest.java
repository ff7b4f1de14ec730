package io.mqlab.engine.record.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

class SequenceSetTest {
  @Test
  void rangesAndSingleNumbersInAnyOrderMakeTheSameSetAsPlainBits() {
    long base = 5_000_000_000L;
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      SequenceSet set = new SequenceSet();
      BitSet plain = new BitSet();
      for (int step = 0; step < 60; step++) {
        int first = random.nextInt(200_000);
        int count = 1 + random.nextInt(1 << random.nextInt(16));
        set.addAll(base + first, count);
        plain.set(first, first + count);
        int single = random.nextInt(200_000);
        assertThat(set.add(base + single)).isEqualTo(!plain.get(single));
        plain.set(single);
      }

      Roaring64NavigableMap bitmap = set.toBitmap();
      assertThat(bitmap.getLongCardinality()).as("seed %d", seed).isEqualTo(plain.cardinality());
      assertThat(plain.stream().allMatch(bit -> bitmap.contains(base + bit))).isTrue();
    }
  }
}
