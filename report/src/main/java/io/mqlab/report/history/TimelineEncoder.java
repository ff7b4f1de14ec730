package io.mqlab.report.history;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ValueIds;
import io.mqlab.check.format.Values;
import io.mqlab.store.run.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs a stretch of a history for {@code operations.js}: a line of JSON, and then for each
 * operation a row of variable-length integers, all deflated. A million operations take a few
 * megabytes, and no text of the history reaches the page as markup.
 */
final class TimelineEncoder {
  private static final int LONGEST_TEXT = 300;

  /** JavaScript's numbers are exact up to 2^53, and one bit tells a number from a text. */
  private static final long LARGEST_NUMBER = (1L << 51) - 1;

  private final History history;
  private final int from;
  private final int to;
  private final ValueIds texts = new ValueIds();
  private final ValueIds names = new ValueIds();
  private byte[] rows = new byte[1 << 16];
  private int size;

  TimelineEncoder(History history, int from, int to) {
    this.history = history;
    this.from = from;
    this.to = to;
  }

  String encode(List<Integer> witness) {
    int count = 0;
    int previous = from;
    long origin = to > from ? time(from) : 0;
    boolean timed = to > from;
    long previousTime = origin;
    int previousLine = 0;
    for (int at = from; at < to; at++) {
      timed &= history.timeNanos(at) != Op.NO_TIME || !history.isClient(at);
      if (history.isClient(at) && !history.isInvocation(at)) {
        continue;
      }
      int end = history.partner(at) == History.NONE ? at : history.partner(at);
      put(at - previous);
      put(end - at);
      put(history.line(at) - previousLine);
      putSigned(time(at) - previousTime);
      put(names.of(history.process(at)));
      put(outcome(at));
      putDetails(at, end);
      previous = at;
      previousLine = history.line(at);
      previousTime = time(at);
      count++;
    }
    Map<String, Object> header =
        new TreeMap<>(Map.of("count", count, "timed", timed, "originNanos", origin));
    header.put("names", IntStream.range(0, names.size()).mapToObj(this::name).toList());
    header.put("texts", IntStream.range(0, texts.size()).mapToObj(texts::value).toList());
    header.put(
        "witness",
        witness.stream()
            .map(this::invocation)
            .filter(at -> at >= from && at < to)
            .map(at -> at - from)
            .distinct()
            .toList());
    header.put(
        "faults",
        FaultSpans.of(history).stream()
            .map(span -> List.of(span.from() - from, span.to() - from, span.label()))
            .toList());
    return deflate(Json.line(header) + "\n");
  }

  private void putDetails(int at, int end) {
    putValue(history.value(at));
    putValue(end == at ? null : history.value(end));
    put(names.of(history.f(at)));
    put(history.line(end) - history.line(at));
    putSigned(time(end) - time(at));
    putExtra(at);
    if (end != at) {
      putExtra(end);
    }
    put(0);
  }

  /** An index into {@code OUTCOMES} in the script. */
  private int outcome(int at) {
    if (!history.isClient(at)) {
      return 3;
    }
    return switch (history.outcome(at)) {
      case OK -> 0;
      case FAIL -> 1;
      default -> 2;
    };
  }

  private void putExtra(int at) {
    if (history.hasExtra(at)) {
      history
          .get(at)
          .extra()
          .forEach(
              (key, value) -> {
                put(names.of(key) + 1L);
                putValue(value);
              });
    }
  }

  /** 0 for nil, an odd number for a natural number, and an even one for an entry of the texts. */
  private void putValue(@Nullable Object value) {
    if (value == null) {
      put(0);
    } else if (value instanceof Long number && number >= 0 && number <= LARGEST_NUMBER) {
      put(2 * number + 1);
    } else {
      put(2L * texts.of(Values.brief(value, LONGEST_TEXT)) + 2);
    }
  }

  private String name(int id) {
    Object name = names.value(id);
    return name instanceof String text ? Values.briefName(text) : Values.brief(name);
  }

  private int invocation(int at) {
    return history.isClient(at) && !history.isInvocation(at) ? history.partner(at) : at;
  }

  private long time(int at) {
    return Math.max(0, history.timeNanos(at));
  }

  private void putSigned(long number) {
    put((number << 1) ^ (number >> 63));
  }

  private void put(long natural) {
    if (size + 10 > rows.length) {
      rows = Arrays.copyOf(rows, 2 * rows.length);
    }
    long rest = natural;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      rows[size++] = (byte) (rest | 0x80);
    }
    rows[size++] = (byte) rest;
  }

  private String deflate(String header) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(packed, deflater, 1 << 16)) {
      out.write(header.getBytes(StandardCharsets.UTF_8));
      out.write(rows, 0, size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return Base64.getEncoder().encodeToString(packed.toByteArray());
  }
}
