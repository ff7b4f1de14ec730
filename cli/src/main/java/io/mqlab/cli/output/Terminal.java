package io.mqlab.cli.output;

import io.mqlab.report.TerminalText;

/** Which streams are terminals. The JVM cannot tell them apart, so the launcher says. */
public final class Terminal {
  private Terminal() {}

  /** What logs through the JDK, as JMX does, would print to standard error. The rest use SLF4J. */
  public static void silenceLibraries() {
    System.getProperties().putIfAbsent("java.util.logging.config.file", "/dev/null");
  }

  public static boolean showsLiveProgress() {
    return is("stderr");
  }

  public static boolean showsColour() {
    return is("stdout") && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }

  /** For standard output. With no terminal, only COLUMNS limits the width. */
  public static TerminalText text() {
    String columns =
        System.getenv().getOrDefault("COLUMNS", System.getProperty("mqlab.columns", ""));
    return new TerminalText(
        showsColour(),
        columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : Integer.MAX_VALUE);
  }

  private static boolean is(String stream) {
    return System.getProperty("mqlab.terminals", "").contains(stream)
        && !"dumb".equals(System.getenv("TERM"));
  }
}
