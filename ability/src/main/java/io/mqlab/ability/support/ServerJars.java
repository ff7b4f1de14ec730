package io.mqlab.ability.support;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.JavaServer;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The jars of a broker that runs on the JVM. */
public final class ServerJars {
  /** Makes the check of one setting from the server's own classes. */
  @FunctionalInterface
  public interface SettingCheck {
    Consumer<Setting> from(ClassLoader server) throws ReflectiveOperationException;
  }

  private ServerJars() {}

  /** Those in the folder that hold a server's code. */
  public static List<Path> in(Path folder) {
    return Installation.entriesOf(folder).stream()
        .filter(file -> file.toString().matches(".*(?<!-test|-sources|-javadoc|-scaladoc)\\.jar"))
        .toList();
  }

  /** The jars as a release, if one has the main jar's name, whose first group is the version. */
  public static Optional<Installation> release(List<Path> jars, Pattern mainJar) {
    return jars.stream()
        .map(jar -> mainJar.matcher(jar.getFileName().toString()))
        .filter(Matcher::matches)
        .map(main -> new Installation(main.group(1), jars))
        .findFirst();
  }

  /** Brokers ignore a misspelt setting, and the run would then test something else than meant. */
  public static void checkSettings(
      Settings settings, Installation installation, String product, SettingCheck check) {
    if (settings.all().stream().noneMatch(it -> it.scope() == Scope.BROKER)) {
      return;
    }
    try (URLClassLoader server = JavaServer.loader(installation)) {
      settings.check(Scope.BROKER, check.from(server));
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new CannotRunException(
          "cannot check the broker settings against this " + product + ": " + Causes.rootMessage(e),
          e);
    }
  }
}
