package io.mqlab.ability.clean;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises the names that runs give to what they make on a cluster. */
public final class RunNames {
  /** What follows a run's name in those of its consumer groups. */
  public static final String GROUP = "-group-\\d+";

  /** What follows it in the names of its processes' {@link Heartbeat}s. */
  public static final String HEARTBEAT = "-alive-[0-9a-f]{8}";

  // The shards of a run talk through a session of their own.
  private static final Pattern START = Pattern.compile("(mqlab-[0-9a-f]{16})(?:-talk)?(.*)");

  private RunNames() {}

  /** The name of the run, if this is one followed by just what the pattern matches. */
  public static Optional<String> runOf(String name, String ending) {
    Matcher form = START.matcher(name);
    return form.matches() && form.group(2).matches(ending)
        ? Optional.of(form.group(1))
        : Optional.empty();
  }
}
