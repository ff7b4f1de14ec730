package io.mqlab.ability.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes commands in which a name from the cluster stays one word, and runs nothing. */
public final class ShellWords {
  private static final Pattern PLAIN = Pattern.compile("[\\w./:,@+-][\\w./:,@+=-]*");
  private static final Pattern PRINTABLE = Pattern.compile("[ -~]*");

  private ShellWords() {}

  public static String command(String... words) {
    return command(List.of(words));
  }

  public static String command(List<String> words) {
    return words.stream().map(ShellWords::word).collect(Collectors.joining(" "));
  }

  private static String word(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    if (PRINTABLE.matcher(text).matches()) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    // Views drop what they cannot print, and the command would then name something else.
    StringBuilder escaped = new StringBuilder("$'");
    for (byte unit : text.getBytes(UTF_8)) {
      if (unit > 0 && Character.isLetterOrDigit(unit)) {
        escaped.append((char) unit);
      } else {
        escaped.append(String.format(Locale.ROOT, "\\%03o", unit & 0xff));
      }
    }
    return escaped.append('\'').toString();
  }
}
