package io.mqlab.lab.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class OverlappingReadsTest {
  @Test
  void anIdIsSeenWholeHoweverTheStreamIsCut() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      String id = new UUID(random.nextLong(), random.nextLong()).toString();
      String stream = "x".repeat(random.nextInt(200)) + id + "y".repeat(random.nextInt(200));
      List<String> seen = new ArrayList<>();
      OverlappingReads reads =
          new OverlappingReads(it -> seen.add(ISO_8859_1.decode(it).toString()));
      for (int at = 0; at < stream.length(); ) {
        int end = Math.min(stream.length(), at + random.nextInt(2 + seed % 90));
        reads.accept(ISO_8859_1.encode(stream.substring(at, end)));
        at = end;
      }
      assertThat(seen)
          .as("seed %s", seed)
          .anyMatch(it -> it.contains(id))
          .allMatch(stream::contains);
    }
  }
}
