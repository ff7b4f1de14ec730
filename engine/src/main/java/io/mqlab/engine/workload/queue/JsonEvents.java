package io.mqlab.engine.workload.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Lines of JSON like an application's events: the same keys each time, and values that vary. */
final class JsonEvents {
  // More than any batch holds, since a repeat within one would compress to nothing.
  private static final int DISTINCT_BYTES = 32 << 20;
  private static final List<String> WORDS =
      List.of(
          "account",
          "basket",
          "cancelled",
          "card",
          "created",
          "delivered",
          "east",
          "express",
          "failed",
          "gift",
          "mobile",
          "north",
          "order",
          "paid",
          "pending",
          "refund",
          "retail",
          "shipped",
          "south",
          "standard",
          "store",
          "updated",
          "warehouse",
          "web",
          "west");
  private static final String END = "],\"note\":\"";

  private JsonEvents() {}

  static List<byte[]> generate(int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return LongStream.range(0, Math.max(2, DISTINCT_BYTES / size))
        .mapToObj(number -> event(size, number, random).getBytes(UTF_8))
        .toList();
  }

  private static String event(int size, long number, SplittableRandom random) {
    StringBuilder event = new StringBuilder(size);
    event.append("{\"id\":\"").append(HexFormat.of().toHexDigits(random.nextLong()));
    event.append("\",\"time\":").append(1_800_000_000_000L + number * 7);
    event.append(",\"type\":\"").append(word(random)).append("\",\"items\":[");
    for (String item = item(random);
        event.length() + item.length() + END.length() + 2 <= size;
        item = "," + item(random)) {
      event.append(item);
    }
    event.append(END);
    while (event.length() < size - 2) {
      event.append(word(random)).append(' ');
    }
    event.setLength(size - 2);
    return event.append("\"}").toString();
  }

  private static String item(SplittableRandom random) {
    return "{\"sku\":%s,\"state\":\"%s\",\"channel\":\"%s\",\"quantity\":%s,\"cents\":%s}"
        .formatted(
            random.nextInt(100_000, 1_000_000),
            word(random),
            word(random),
            random.nextInt(1, 20),
            random.nextInt(50_000));
  }

  private static String word(SplittableRandom random) {
    return WORDS.get(random.nextInt(WORDS.size()));
  }
}
