package io.mqlab.cli.output;

/** Which streams are terminals. The JVM cannot tell them apart, so the launcher says. */
public final class Terminal {
  private Terminal() {}

  public static boolean showsLiveProgress() {
    return is("stderr");
  }

  public static boolean showsColour() {
    return is("stdout") && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }

  private static boolean is(String stream) {
    return System.getProperty("mqlab.terminals", "").contains(stream)
        && !"dumb".equals(System.getenv("TERM"));
  }
}
