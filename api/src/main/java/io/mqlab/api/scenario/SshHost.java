package io.mqlab.api.scenario;

import io.mqlab.api.BadInputException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A machine that is reached over SSH, written {@code [USER@]NAME[:PORT][=ADDRESS]}.
 *
 * @param name a host name, an address, or an alias from the user's SSH configuration
 * @param address where clients and other hosts reach it, if not where SSH does
 */
public record SshHost(
    Optional<String> user, String name, OptionalInt port, Optional<String> address) {
  private static final String BYTE = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  // Neither part may start with a dash, which ssh would take for an option.
  private static final Pattern FORM =
      Pattern.compile(
          "(?:(\\w[\\w.@-]{0,99})@)?(\\w[\\w.-]{0,252})(?::(\\d{1,5}))?(?: *= *("
              + BYTE
              + "(?:\\."
              + BYTE
              + "){3}))?");

  public static SshHost parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    int port = form.matches() && form.group(3) != null ? Integer.parseInt(form.group(3)) : 22;
    if (!form.matches() || port < 1 || port > 65_535) {
      // What stands before an @ may be a password.
      throw new BadInputException(
          "'%s' is not a host. Write [USER@]NAME[:PORT], or an alias from your SSH configuration."
              .formatted(text.strip().replaceFirst(":.*@", ":***@")));
    }
    return new SshHost(
        Optional.ofNullable(form.group(1)),
        form.group(2),
        form.group(3) == null ? OptionalInt.empty() : OptionalInt.of(port),
        Optional.ofNullable(form.group(4)));
  }

  /** As {@link #parse} reads it. */
  @Override
  public String toString() {
    return user.map(it -> it + "@").orElse("")
        + name
        + (port.isPresent() ? ":" + port.getAsInt() : "")
        + address.map(it -> "=" + it).orElse("");
  }
}
