package io.mqlab.check.format;

import io.mqlab.check.HistoryBuilder;
import io.mqlab.check.Keyword;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the keys of one operation, from any format, and adds it to the history if it is sound.
 */
final class OpFields {
  private static final List<String> KEYS =
      List.of("type", "process", "f", "value", "time", "index");

  private static final List<String> NEED_A_VALUE = List.of("write", "enqueue", "add");

  private final HistoryBuilder history;
  private final LimitedInput limits;
  private final List<Object> extra = new ArrayList<>();
  private int line;
  private int seenKeys;
  private boolean sawValue;
  private @Nullable Object type;
  private @Nullable Object process;
  private @Nullable Object f;
  private @Nullable Object value;
  private long time;
  private long lastIndex = -1;

  OpFields(HistoryBuilder history, LimitedInput limits) {
    this.limits = limits;
    this.history = history;
  }

  void begin(int line) {
    this.line = line;
    seenKeys = 0;
    type = process = f = value = null;
    time = Op.NO_TIME;
    extra.clear();
  }

  /** Whether {@link #putNatural} takes this key, which spares boxing two numbers a line. */
  static boolean isCounter(String key) {
    return key.equals("time") || key.equals("index");
  }

  void putNatural(String key, long number) {
    if (key.equals("time")) {
      see(4);
      time = number;
      return;
    }
    see(5);
    if (number <= lastIndex) {
      throw malformed(
          "index " + number + " follows index " + lastIndex + ", but operations must be in order");
    }
    lastIndex = number;
    history.markIndexed();
  }

  void put(String key, @Nullable Object item) {
    switch (key) {
      case "type" -> {
        see(0);
        type = item;
      }
      case "process" -> {
        see(1);
        process = item;
      }
      case "f" -> {
        see(2);
        f = item;
      }
      case "value" -> {
        see(3);
        value = item;
      }
      case "time", "index" -> putCounter(key, item);
      default -> {
        limits.countValue();
        if (item != null) {
          extra.add(key);
          extra.add(item);
        }
      }
    }
  }

  private void putCounter(String key, @Nullable Object item) {
    if (item instanceof Long || (item instanceof Double d && d == Math.rint(d))) {
      long number = ((Number) item).longValue();
      // Jepsen's records hold -1 for an index or a time that is not known.
      if (number >= 0) {
        putNatural(key, number);
      }
    } else if (item != null) {
      String unit = key.equals("time") ? " of nanoseconds" : "";
      throw malformed(key + " must be a whole number" + unit + ", not " + Values.brief(item));
    }
  }

  /** Whether checkers read the value of this type of line. */
  boolean valueCounts() {
    return type() == Op.Type.INVOKE || type() == Op.Type.OK;
  }

  private Op.Type type() {
    return switch (name("type", type)) {
      case "invoke", "INVOKE" -> Op.Type.INVOKE;
      case "ok", "OK" -> Op.Type.OK;
      case "fail", "FAIL" -> Op.Type.FAIL;
      case "info", "INFO" -> Op.Type.INFO;
      default ->
          throw malformed("type must be invoke, ok, fail or info, not " + Values.brief(type));
    };
  }

  void end() {
    Op.Type parsed = type();
    Object who = process;
    if (!(who instanceof Long)) {
      String name = name("process", who);
      who = name.equalsIgnoreCase("nemesis") ? Op.NEMESIS : name;
    }
    String function = name("f", f);
    sawValue =
        sawValue || ((seenKeys & (1 << KEYS.indexOf("value"))) != 0 && !Op.NEMESIS.equals(who));
    // With its values under another key, every write would be of nil, and every read would match.
    if (!sawValue && parsed == Op.Type.OK && NEED_A_VALUE.contains(function)) {
      throw malformed("no operation so far has the key 'value', which " + function + " needs");
    }
    history.add(line, parsed, who, function, value, time, extra);
    limits.endOperation(line);
  }

  private String name(String key, @Nullable Object item) {
    if (item instanceof Keyword keyword) {
      return keyword.name();
    } else if (item instanceof String text) {
      return text.startsWith(":") ? text.substring(1) : text;
    } else if (item instanceof Values.Literal literal) {
      return literal.text();
    }
    throw malformed(
        item == null ? "the operation has no " + key : key + " cannot be " + Values.brief(item));
  }

  private void see(int key) {
    if ((seenKeys & (1 << key)) != 0) {
      throw malformed("the operation has " + KEYS.get(key) + " twice");
    }
    seenKeys |= 1 << key;
  }

  private MalformedHistoryException malformed(String cause) {
    return history.malformed(line, cause);
  }
}
