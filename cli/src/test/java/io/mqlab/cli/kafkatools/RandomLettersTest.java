package io.mqlab.cli.kafkatools;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomLettersTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 100, 1024})
  void compressLikeLettersDrawnOneByOne(int size) throws IOException {
    RandomLetters letters = new RandomLetters(size, new SplittableRandom(1));
    ByteArrayOutputStream bodies = new ByteArrayOutputStream();
    while (bodies.size() < 200_000) {
      bodies.writeBytes(letters.get());
    }
    ByteArrayOutputStream drawn = new ByteArrayOutputStream();
    new SplittableRandom(2).ints(bodies.size(), 'A', 'Z' + 1).forEach(drawn::write);

    assertThat(bodies.toString(US_ASCII).chars().distinct().sorted().boxed())
        .containsExactlyElementsOf(
            drawn.toString(US_ASCII).chars().distinct().sorted().boxed().toList());
    assertThat(gzipped(bodies)).isCloseTo(gzipped(drawn), withinPercentage(0.2));
  }

  private static int gzipped(ByteArrayOutputStream bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      bytes.writeTo(out);
    }
    return packed.size();
  }
}
