package io.mqlab.lab.ssh;

import io.mqlab.api.Io;
import io.mqlab.lab.Commands;
import java.util.List;

/** The fixed shell scripts that run on hosts. Whatever varies reaches them as arguments. */
public final class Scripts {
  private Scripts() {}

  public static List<String> named(String name, List<String> arguments) {
    return Commands.script(text("common") + text(name), arguments);
  }

  private static String text(String name) {
    return Io.resourceText(Scripts.class, name + ".sh");
  }
}
