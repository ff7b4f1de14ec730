package io.mqlab.api;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one reader of durations, sizes and counts. */
public final class Units {
  private static final String NUMBER = "(\\d[\\d_]{0,24}(?:\\.\\d{1,12})?|\\.\\d{1,12})";
  private static final Pattern QUANTITY = Pattern.compile(NUMBER + "\\s*([a-zµ]*)\\s*");
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE / 4);

  private Units() {}

  /** Reads {@code 500ms}, {@code 30s}, {@code 1.5h} or {@code 1m30s}. */
  public static Duration duration(String text) {
    String rest = lower(text);
    if (rest.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal nanos = BigDecimal.ZERO;
    Matcher part = QUANTITY.matcher(rest);
    do {
      long unit = part.lookingAt() ? nanosIn(part.group(2)) : 0;
      if (unit == 0) {
        throw notA("duration", text, "Give a number with a unit, such as 500ms, 30s, 5m or 1h.");
      }
      nanos = nanos.add(scaled(part, unit));
      part.region(part.end(), rest.length());
    } while (part.regionStart() < rest.length());
    return Duration.ofNanos(bounded(nanos, text).longValue());
  }

  /** Reads {@code 100}, {@code 100B}, {@code 1KB} (1,000 bytes) or {@code 1KiB} (1,024). */
  public static long bytes(String text) {
    Matcher size = QUANTITY.matcher(lower(text));
    long unit = size.matches() ? bytesIn(size.group(2)) : 0;
    if (unit == 0) {
      throw notA("size", text, "Give bytes, or a unit: 100B, 1KB (1000 B), 1KiB (1024 B), 1MiB.");
    }
    return bounded(scaled(size, unit), text).longValue();
  }

  /** Reads {@code 0.5}, {@code 1_000}, {@code 10k} or {@code 1.5M}. */
  public static double number(String text) {
    return decimal(text).doubleValue();
  }

  /** From 0 to 1: {@code 0.2} or {@code 20%}. */
  public static double share(String text) {
    String typed = text.strip();
    double share =
        typed.endsWith("%") ? number(typed.substring(0, typed.length() - 1)) / 100 : number(typed);
    if (share > 1) {
      throw new BadInputException("'" + text + "' must be from 0 to 1, or a percentage.");
    }
    return share;
  }

  /** As {@link #number}, but whole. */
  public static long count(String text) {
    BigDecimal value = decimal(text);
    if (value.stripTrailingZeros().scale() > 0) {
      throw notA("whole number", text, "Give one such as 3, 1000 or 10k.");
    }
    return value.longValue();
  }

  private static BigDecimal decimal(String text) {
    if (text.strip().matches("[1-9]\\d{0,2}\\.\\d{3}")) {
      throw notA(
          "number", text, "The dot could mark thousands or decimals, so write it another way.");
    }
    Matcher number = QUANTITY.matcher(lower(text));
    long unit = number.matches() ? multiplier(number.group(2)) : 0;
    if (unit == 0) {
      throw notA("number", text, "Give zero or more, such as 3, 1000, 10k or 1.5M.");
    }
    return bounded(scaled(number, unit), text);
  }

  private static long nanosIn(String unit) {
    return switch (unit) {
      case "us", "µs" -> 1_000L;
      case "ms" -> 1_000_000L;
      case "s", "sec", "secs", "second", "seconds" -> 1_000_000_000L;
      case "m", "min", "mins", "minute", "minutes" -> 60_000_000_000L;
      case "h", "hour", "hours" -> 3_600_000_000_000L;
      case "d", "day", "days" -> 86_400_000_000_000L;
      default -> 0;
    };
  }

  private static long bytesIn(String unit) {
    return switch (unit) {
      case "", "b", "byte", "bytes" -> 1;
      case "kb" -> 1_000L;
      case "mb" -> 1_000_000L;
      case "gb" -> 1_000_000_000L;
      case "tb" -> 1_000_000_000_000L;
      case "kib" -> 1L << 10;
      case "mib" -> 1L << 20;
      case "gib" -> 1L << 30;
      case "tib" -> 1L << 40;
      default -> 0;
    };
  }

  private static long multiplier(String suffix) {
    return switch (suffix) {
      case "" -> 1;
      case "k" -> 1_000L;
      case "m" -> 1_000_000L;
      case "g" -> 1_000_000_000L;
      default -> 0;
    };
  }

  private static BigDecimal scaled(Matcher quantity, long unit) {
    return new BigDecimal(quantity.group(1).replace("_", "")).multiply(BigDecimal.valueOf(unit));
  }

  private static BigDecimal bounded(BigDecimal value, String text) {
    if (value.compareTo(LARGEST) > 0) {
      throw new BadInputException("'" + text + "' is too large.");
    }
    return value;
  }

  private static String lower(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  private static BadInputException notA(String what, String text, String hint) {
    String comma =
        text.contains(",") ? "A comma could mark thousands or decimals, so leave it out. " : "";
    return new BadInputException("'" + text + "' is not a " + what + ". " + comma + hint);
  }
}
