package io.mqlab.check.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.check.History;
import io.mqlab.check.HistoryWriter;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.Op;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LimitedInputTest {
  static Stream<Arguments> endlessInputs() {
    return Stream.of(
        Arguments.of("", "\0", "64 MiB"),
        Arguments.of("", "x", "1000 bytes"),
        Arguments.of("; ", "x", "64 MiB"),
        Arguments.of("{:type :invoke :process 0 :f :read}", "\n", "64 MiB"),
        Arguments.of("{:value \"", "x", "16 MiB"),
        Arguments.of("{:value [", "1 ", "8 million values"),
        Arguments.of("{", ":a 1 ", "8 million values"),
        Arguments.of("0 :invoke :write [", "1 ", "8 million values"),
        Arguments.of(":nemesis :info :start ", "x", "16 MiB"),
        Arguments.of("{\"value\": [", "1,", "8 million values"),
        Arguments.of("{\"value\": \"", "x", "16777216"),
        Arguments.of("{\"value\":", " ", "64 MiB"));
  }

  @ParameterizedTest(name = "{index}: {2}")
  @MethodSource("endlessInputs")
  void refusesWhatNeverEnds(String start, String forEver, String limit) {
    InputStream in = repeating(start, forEver, Integer.MAX_VALUE);

    assertThatThrownBy(() -> HistoryFiles.read(in, "h"))
        .isInstanceOf(MalformedHistoryException.class)
        .hasMessageContaining(limit);
  }

  @Test
  void aHistoryOnOneLineMayBeLongerThanAnOperation() throws IOException {
    String op = "{\"type\":\"info\",\"process\":\"nemesis\",\"f\":\"x\"}," + " ".repeat(1 << 20);

    assertThat(HistoryFiles.read(repeating("[", op, 70), "h").size()).isEqualTo(70);
  }

  @Test
  void opensALastReadOfAMillionMessages(@TempDir Path folder) throws IOException {
    List<Long> numbers = LongStream.range(0, 1_000_000).map(it -> it + (1L << 50)).boxed().toList();
    Path file = folder.resolve("history.edn");
    try (HistoryWriter writer = HistoryWriter.create(file)) {
      writer.append(Op.invoke(0, "read-log", null));
      Map<String, Object> offsets = Map.of("partitions", List.of(Map.of("offsets", numbers)));
      writer.append(new Op(Op.Type.OK, 0L, "read-log", numbers, 1, offsets));
    }

    assertThat(numbers.equals(History.read(file).value(1))).isTrue();
  }

  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  private static InputStream repeating(String start, String text, int times) {
    byte[] block = text.repeat(Math.max(1, 65_536 / text.length())).getBytes(UTF_8);
    return new SequenceInputStream(
        new Enumeration<InputStream>() {
          private int given = -1;

          @Override
          public boolean hasMoreElements() {
            return given < times;
          }

          @Override
          public InputStream nextElement() {
            return new ByteArrayInputStream(given++ < 0 ? start.getBytes(UTF_8) : block);
          }
        });
  }
}
