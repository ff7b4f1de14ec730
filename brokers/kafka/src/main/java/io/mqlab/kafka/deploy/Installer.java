package io.mqlab.kafka.deploy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Names;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.JavaServer;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.module.ModuleDescriptor.Version;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Finds the jars of a Kafka server. */
public final class Installer {
  // KRaft became fit for production here; earlier previews lack settings that mqlab relies on.
  private static final Version OLDEST = Version.parse("3.3");
  private static final Pattern CORE_JAR =
      Pattern.compile("kafka_2\\.1\\d-(\\d+\\.\\d+\\.\\d+(?:-SNAPSHOT|-c\\w+)?)\\.jar");
  private static final String LOGGER = "org.slf4j:slf4j-simple:1.7.36";

  private Installer() {}

  public static Installation install(Scenario scenario, Artifacts artifacts) {
    Path home = scenario.cluster().home();
    Installation installation =
        home != null
            ? fromHome(home)
            : fetch(Objects.requireNonNull(scenario.cluster().version()), artifacts);
    checkBrokerSettings(scenario.settings(), installation, home != null);
    return scenario.mode() == Mode.VERIFY && home == null
        ? installation.quickToStart(artifacts)
        : installation;
  }

  /** Tells apart builds that share a version, and shows when a change was never rebuilt. */
  static String checksum(Installation installation) {
    CRC32C sum = new CRC32C();
    try (OutputStream sink = new CheckedOutputStream(OutputStream.nullOutputStream(), sum)) {
      for (Path jar : installation.files()) {
        Files.copy(jar, sink);
      }
    } catch (IOException e) {
      throw new CannotRunException("cannot read the broker's jars: " + e, e);
    }
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  private static Installation fetch(String version, Artifacts artifacts) {
    if (!version.matches("\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}(-[\\w.]+)?")) {
      throw new BadInputException(
          "'" + version + "' is not a Kafka release. Give all three numbers, such as 3.9.2.");
    }
    requireKraft(version);
    List<String> coordinates = new ArrayList<>(List.of("org.apache.kafka:kafka_2.13:" + version));
    // Before 4.0 the server touches Log4j 1's classes even when it logs through something else.
    coordinates.add(version.startsWith("3.") ? "org.slf4j:slf4j-reload4j:1.7.36" : LOGGER);
    return new Installation(version, artifacts.classPath(coordinates));
  }

  /** An unpacked release, or a source tree after {@code ./gradlew jar}. */
  private static Installation fromHome(Path home) {
    List<Path> jars = jarsIn(home.resolve("libs"));
    if (jars.isEmpty()) {
      jars = jarsOfSourceTree(home);
    }
    String version =
        jars.stream()
            .map(jar -> CORE_JAR.matcher(jar.getFileName().toString()))
            .filter(Matcher::matches)
            .map(core -> core.group(1))
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInputException(
                        home
                            + " holds no Kafka server: there is no kafka_2.13-VERSION.jar in libs/"
                            + " or core/build/libs/. Give an unpacked release, or a source tree"
                            + " after './gradlew jar'."));
    requireKraft(version);
    return new Installation(version, jars);
  }

  private static List<Path> jarsOfSourceTree(Path home) {
    // Each module's own jar comes first: it is the one that the user has just changed.
    Stream<Path> modules =
        Installation.entriesOf(home).stream()
            .flatMap(module -> Stream.of(module, module.resolve("api")))
            .flatMap(module -> Stream.of(module, module.resolve(module.getFileName() + "-api")))
            .map(module -> module.resolve("build/libs"));
    Stream<Path> dependencies =
        Installation.entriesOf(home.resolve("core/build")).stream()
            .filter(folder -> folder.getFileName().toString().startsWith("dependant-libs"));
    return Stream.concat(modules, dependencies).flatMap(folder -> jarsIn(folder).stream()).toList();
  }

  private static List<Path> jarsIn(Path folder) {
    return Installation.entriesOf(folder).stream()
        .filter(file -> file.toString().matches(".*(?<!-test|-sources|-javadoc|-scaladoc)\\.jar"))
        .toList();
  }

  private static void requireKraft(String version) {
    if (Version.parse(version).compareTo(OLDEST) < 0) {
      throw new BadInputException(
          "mqlab starts Kafka in KRaft mode, which needs 3.3 or later, not " + version + ".");
    }
  }

  /** Kafka ignores a misspelt setting, and the run would then test something else than meant. */
  private static void checkBrokerSettings(
      Settings settings, Installation installation, boolean ownBuild) {
    List<Setting> given = settings.all().stream().filter(s -> s.scope() == Scope.BROKER).toList();
    if (given.isEmpty()) {
      return;
    }
    Set<String> known = brokerSettingNames(installation);
    for (Setting setting : given) {
      if (!known.contains(setting.key()) && !setting.key().startsWith("listener.name.")) {
        // The user's own build may have plug-ins, whose settings Kafka does not list.
        if (!ownBuild || Names.resemblesAny(setting.key(), known)) {
          throw Names.unknown(
                  "Kafka " + installation.version() + " broker setting", setting.key(), known)
              .at(setting.place());
        }
      }
    }
  }

  /** Asks the server's own classes, in a loader apart from mqlab's. */
  private static Set<String> brokerSettingNames(Installation installation) {
    try (URLClassLoader server = JavaServer.loader(installation)) {
      Object names =
          server.loadClass("kafka.server.KafkaConfig").getMethod("configNames").invoke(null);
      Object joined =
          server
              .loadClass("scala.collection.Seq")
              .getMethod("mkString", String.class)
              .invoke(names, " ");
      return Set.copyOf(List.of(joined.toString().split(" ")));
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new CannotRunException(
          "cannot check the broker settings against this Kafka: " + Causes.rootMessage(e), e);
    }
  }
}
