package io.mqlab.ability.settings;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spring Boot's names and values. A value that Spring would refuse is returned as it is, for the
 * setting's own rules to refuse.
 */
public final class SpringKeys {
  private static final Pattern AMOUNT = Pattern.compile("([+-]?\\d{1,18}) *([a-zA-Z]{0,2})");
  private static final List<String> SIZES = List.of("B", "KB", "MB", "GB", "TB");
  private static final Map<String, ChronoUnit> TIMES =
      Map.of(
          "ns", ChronoUnit.NANOS,
          "us", ChronoUnit.MICROS,
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS);

  private SpringKeys() {}

  /** Whether the key, in any relaxed form, is this property or an item of this list. */
  public static boolean is(FileKey key, String name) {
    int end = end(key.key(), name);
    return end >= 0 && key.key().substring(end).matches("(\\[\\d+])?");
  }

  /** What follows the prefix, as the key of a map. */
  public static Optional<String> under(FileKey key, String prefix) {
    String text = key.key();
    int end = end(text, prefix);
    if (end < 0 || end == text.length() || "._[".indexOf(text.charAt(end)) < 0) {
      return Optional.empty();
    }
    String rest = text.substring(end + 1).replace(".[", ".").replace('[', '.').replace("]", "");
    return Optional.of(
        text.charAt(end) == '_'
            ? rest.toLowerCase(Locale.ROOT).replace('_', '.')
            : rest.replaceFirst("^\\.", ""));
  }

  /** The keys of an SSL bundle, by their relaxed parts, such as "pem.keystore.privatekey". */
  public static Map<String, FileKey> bundle(List<FileKey> keys, String name) {
    Map<String, FileKey> parts = new LinkedHashMap<>();
    for (FileKey key : keys) {
      for (String kind : List.of("pem.", "jks.")) {
        under(key, "spring.ssl.bundle." + kind + name)
            .ifPresent(part -> parts.put(kind + relaxed(part), key));
      }
    }
    return parts;
  }

  /** What all relaxed forms of a name, or of an enum's constant, have in common. */
  public static String relaxed(String text) {
    return text.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }

  /** A duration as a whole number of the unit, which is also that of a bare number. */
  public static String duration(String text, ChronoUnit unit) {
    Matcher amount = AMOUNT.matcher(text);
    try {
      Duration duration =
          amount.matches() && TIMES.containsKey(relaxed(amount.group(2)))
              ? Duration.of(Long.parseLong(amount.group(1)), TIMES.get(relaxed(amount.group(2))))
              : Duration.parse(text);
      return Long.toString(duration.dividedBy(unit.getDuration()));
    } catch (DateTimeParseException | ArithmeticException e) {
      return text;
    }
  }

  public static String millis(String text) {
    return duration(text, ChronoUnit.MILLIS);
  }

  /** A size in bytes. Spring's KB is 1,024 of them. */
  public static String bytes(String text) {
    Matcher amount = AMOUNT.matcher(text);
    int power = amount.matches() ? SIZES.indexOf(amount.group(2)) : -1;
    return power < 0
        ? text
        : Long.toString((long) Math.scalb(Double.parseDouble(amount.group(1)), 10 * power));
  }

  public static String flag(String text) {
    return switch (relaxed(text)) {
      case "true", "on", "yes", "1" -> "true";
      case "false", "off", "no", "0" -> "false";
      default -> text;
    };
  }

  /** Where the name ends in the key; -1 if the key does not start with it. */
  private static int end(String key, String name) {
    int at = 0;
    for (char wanted : relaxed(name).toCharArray()) {
      while (wanted != '.' && at < key.length() && "-_".indexOf(key.charAt(at)) >= 0) {
        at++;
      }
      // The environment's spelling has an underscore for each dot.
      if (at == key.length()
          || Character.toLowerCase(key.charAt(at) == '_' ? '.' : key.charAt(at)) != wanted) {
        return -1;
      }
      at++;
    }
    return at;
  }
}
