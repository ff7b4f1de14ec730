package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * One option or setting, and the values to try for it.
 *
 * @param key an option's name, or {@code scope.key}
 */
public record Variation(String key, List<Variant> variants) {
  private static final String FLAG = "--vary";
  private static final int MOST_VARIANTS = 16;
  private static final Set<Option> FIXED = EnumSet.of(Option.MODE, Option.NAME, Option.OUT);

  /**
   * One value.
   *
   * @param label distinct, and safe to show
   * @param flags the command's flags with this value among them
   */
  public record Variant(String label, ScenarioDraft flags) {}

  /** Reads {@code KEY=a,b,c}, in which {@code \,} is a comma within a value. */
  public static Variation parse(String text, ScenarioDraft flags) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      // The text is not repeated: it may be a password that lacks only its name.
      throw problem("write KEY=a,b,c, such as size=100B,1KiB or producer.acks=1,all.");
    }
    String typed = text.substring(0, equals).strip().replaceFirst("^--", "");
    String key;
    BiFunction<ScenarioDraft, OptionValue, ScenarioDraft> with;
    boolean alsoFixed;
    if (typed.contains(".")) {
      key = ScenarioDraft.settingName(typed, new OptionValue("", FLAG));
      with = (draft, value) -> draft.overriddenBy(ScenarioDraft.EMPTY.withSetting(key, value));
      alsoFixed = flags.settings().containsKey(key);
    } else {
      Option option = option(typed);
      key = option.key();
      with = (draft, value) -> draft.with(option, value);
      alsoFixed = flags.has(option);
    }
    if (alsoFixed) {
      throw problem(key + " is also given a single value. Give one or the other.");
    }

    String all = text.substring(equals + 1);
    List<String> values = values(all);
    // A stray comma may have cut a secret in two, so one secret hides every value.
    boolean secret =
        Secrets.isSecret(key, all) || values.stream().anyMatch(it -> Secrets.isSecret(key, it));
    List<Variant> variants = new ArrayList<>();
    for (String value : values) {
      int number = variants.size() + 1;
      String label =
          secret
              ? "#" + number
              : values.indexOf(value) + 1 < number ? value + " #" + number : value;
      variants.add(new Variant(label, with.apply(flags, new OptionValue(value, FLAG + " " + key))));
    }
    return new Variation(key, variants);
  }

  private static List<String> values(String text) {
    List<String> values =
        Stream.of(text.split("(?<!\\\\),", -1))
            .map(value -> value.replace("\\,", ",").strip())
            .toList();
    if (values.contains("")) {
      throw problem("one of the values is empty.");
    }
    if (values.size() < 2 || values.size() > MOST_VARIANTS) {
      throw problem("give from 2 to " + MOST_VARIANTS + " values, separated by commas.");
    }
    return values;
  }

  private static Option option(String typed) {
    Option option;
    try {
      option = Names.parse(Option.class, "option", typed);
    } catch (BadInputException e) {
      throw problem(e.getMessage() + " A setting is written SCOPE.KEY, such as producer.acks.");
    }
    if (FIXED.contains(option)) {
      throw problem(option.key() + " cannot be varied.");
    }
    return option;
  }

  private static BadInputException problem(String message) {
    return new BadInputException(message).at(FLAG);
  }
}
