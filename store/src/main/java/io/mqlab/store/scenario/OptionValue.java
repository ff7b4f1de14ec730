package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text as the user wrote it, and where: a flag, or a file and line. */
public record OptionValue(String text, String place) {
  static final Pattern REFERENCE = Pattern.compile("\\$\\{env:([A-Za-z_]\\w*)}");

  /** The text with each {@code ${env:NAME}} replaced. */
  public String expand(Map<String, String> environment) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              String value = environment.get(reference.group(1));
              if (value == null) {
                throw problem("the environment variable " + reference.group(1) + " is not set.");
              }
              return Matcher.quoteReplacement(value);
            });
  }

  /** Reads it, and leads any complaint with its place. */
  <T> T parse(Map<String, String> environment, Function<String, T> parser) {
    String expanded = expand(environment);
    try {
      return parser.apply(expanded);
    } catch (BadInputException e) {
      // A line that is indented by mistake becomes part of the value above it.
      throw problem(Secrets.inArguments(List.of(expanded)).scrub(String.valueOf(e.getMessage())));
    }
  }

  /** The same place, with other text. */
  OptionValue with(String other) {
    return new OptionValue(other, place);
  }

  boolean hasReference() {
    return REFERENCE.matcher(text).find();
  }

  public BadInputException problem(String message) {
    return new BadInputException(message).at(place);
  }

  /** Leaves out the text, which may be a secret. */
  @Override
  public String toString() {
    return place;
  }
}
