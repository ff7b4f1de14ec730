package io.mqlab.store.settings;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.SpringKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Fills in Spring's {@code ${name:default}} from the environment, and then from other keys. */
final class Placeholders {
  private static final int MOST_STEPS = 200;
  private static final int LONGEST_VALUE = 1 << 20;

  private final Map<String, String> environment;
  private final Map<String, String> properties = new HashMap<>();
  private final boolean strict;
  private final Set<String> defaulted = new TreeSet<>();
  private int steps;

  /** Unless it is strict, it leaves in place what nothing sets. */
  Placeholders(List<FileKey> keys, Map<String, String> environment, boolean strict) {
    this.environment = environment;
    this.strict = strict;
    keys.forEach(key -> properties.put(SpringKeys.relaxed(key.key()), key.value()));
  }

  String fill(FileKey key) {
    steps = 0;
    defaulted.clear();
    return fill(key.value(), key).strip();
  }

  /** The names in the last value that nothing set, so that their defaults were taken. */
  Set<String> defaulted() {
    return defaulted;
  }

  private String fill(String text, FileKey key) {
    StringBuilder filled = new StringBuilder();
    int done = 0;
    for (int open = text.indexOf("${"); open >= 0; open = text.indexOf("${", done)) {
      int close = outsideBraces('}', text, open + 2);
      if (close < 0) {
        break;
      }
      if (++steps > MOST_STEPS || filled.length() > LONGEST_VALUE) {
        throw key.problem("has placeholders that go round in a circle, or are too many.");
      }
      filled.append(text, done, open).append(meaning(text.substring(open + 2, close), key));
      done = close + 1;
    }
    return filled.append(text, done, text.length()).toString();
  }

  private String meaning(String inside, FileKey key) {
    boolean mqlabs = inside.matches("env:[A-Z_][A-Z\\d_]*");
    int colon = mqlabs ? -1 : outsideBraces(':', inside, 0);
    String name =
        mqlabs ? inside.substring(4) : fill(colon < 0 ? inside : inside.substring(0, colon), key);
    String variable = name.toUpperCase(Locale.ROOT).replace('.', '_');
    Optional<String> value =
        Optional.ofNullable(environment.get(name))
            .or(() -> Optional.ofNullable(environment.get(variable.replace('-', '_'))))
            .or(() -> Optional.ofNullable(environment.get(variable.replace("-", ""))))
            .or(
                () ->
                    Optional.ofNullable(properties.get(SpringKeys.relaxed(name)))
                        .map(it -> fill(it, key)));
    if (value.isPresent()) {
      return value.get();
    }
    String shown = name.matches("[\\w.-]{1,100}") ? name : "a name";
    if (colon >= 0) {
      defaulted.add(shown);
      return fill(inside.substring(colon + 1), key);
    }
    if (strict) {
      throw key.problem("refers to " + shown + ", which is not set. Set it in the environment.");
    }
    return "${" + shown + "}";
  }

  private static int outsideBraces(char wanted, String text, int from) {
    for (int at = from, depth = 0; at < text.length(); at++) {
      char found = text.charAt(at);
      if (found == wanted && depth == 0) {
        return at;
      }
      depth += found == '{' ? 1 : found == '}' ? -1 : 0;
    }
    return -1;
  }
}
