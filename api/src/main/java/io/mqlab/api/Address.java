package io.mqlab.api;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A host and port, as users write them. */
public record Address(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");

  /** Empty if the text is no address. A default port of 0 means that the text must have one. */
  public static Optional<Address> parse(String text, int defaultPort) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      return Optional.empty();
    }
    int port = form.group(2) == null ? defaultPort : Integer.parseInt(form.group(2));
    return port < 1 || port > 65_535
        ? Optional.empty()
        : Optional.of(new Address(form.group(1), port));
  }

  /** Reads the hosts of a URL: commas between, and perhaps a slash after. Empty if any is bad. */
  public static Optional<List<Address>> parseAll(String text, int defaultPort) {
    List<Optional<Address>> all =
        Stream.of(text.replaceFirst("/$", "").split(",", -1))
            .map(typed -> parse(typed, defaultPort))
            .toList();
    return all.stream().allMatch(Optional::isPresent)
        ? Optional.of(all.stream().map(Optional::orElseThrow).toList())
        : Optional.empty();
  }

  /** The same, but a bad one is refused with the form that the whole URL must have. */
  public static List<Address> inUrl(String hosts, int defaultPort, String form) {
    return parseAll(hosts, defaultPort)
        .orElseThrow(() -> new BadInputException("the URL is not of the form " + form + "."));
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
