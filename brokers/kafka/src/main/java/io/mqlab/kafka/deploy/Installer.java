package io.mqlab.kafka.deploy;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.support.ServerJars;
import io.mqlab.api.Io;
import io.mqlab.api.Names;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Setting;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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
    ServerJars.checkSettings(
        scenario.settings(),
        installation,
        "Kafka",
        server -> nameCheck(server, installation.version(), home != null));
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
      throw Io.failure("read the broker's jars", e);
    }
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  private static Installation fetch(String version, Artifacts artifacts) {
    refuseIf(
        !version.matches("\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}(-[\\w.]+)?"),
        "'" + version + "' is not a Kafka release. Give all three numbers, such as 3.9.2.");
    requireKraft(version);
    List<String> coordinates = new ArrayList<>(List.of("org.apache.kafka:kafka_2.13:" + version));
    // Before 4.0 the server touches Log4j 1's classes even when it logs through something else.
    coordinates.add(version.startsWith("3.") ? "org.slf4j:slf4j-reload4j:1.7.36" : LOGGER);
    return new Installation(version, artifacts.classPath(coordinates));
  }

  /** An unpacked release, or a source tree after {@code ./gradlew jar}. */
  private static Installation fromHome(Path home) {
    List<Path> libs = ServerJars.in(home.resolve("libs"));
    Optional<Installation> found =
        ServerJars.release(libs.isEmpty() ? jarsOfSourceTree(home) : libs, CORE_JAR);
    refuseIf(
        found.isEmpty(),
        ("%s holds no Kafka server: there is no kafka_2.13-VERSION.jar in libs/ or"
                + " core/build/libs/. Give an unpacked release, or a source tree after './gradlew"
                + " jar'.")
            .formatted(home));
    requireKraft(found.orElseThrow().version());
    return found.orElseThrow();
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
    return Stream.concat(modules, dependencies).flatMap(it -> ServerJars.in(it).stream()).toList();
  }

  private static void requireKraft(String version) {
    refuseIf(
        Version.parse(version).compareTo(OLDEST) < 0,
        "mqlab starts Kafka in KRaft mode, which needs 3.3 or later, not " + version + ".");
  }

  /** Holds a setting to the names that the server's own classes give. */
  private static Consumer<Setting> nameCheck(ClassLoader server, String version, boolean ownBuild)
      throws ReflectiveOperationException {
    // Its classes log as they load, and here that would be on the user's terminal.
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
    Object names =
        server.loadClass("kafka.server.KafkaConfig").getMethod("configNames").invoke(null);
    Object joined =
        server
            .loadClass("scala.collection.Seq")
            .getMethod("mkString", String.class)
            .invoke(names, " ");
    Set<String> known = Set.copyOf(List.of(joined.toString().split(" ")));
    return setting -> {
      String key = setting.key();
      // The user's own build may have plug-ins, whose settings Kafka does not list.
      if (!known.contains(key)
          && !key.startsWith("listener.name.")
          && (!ownBuild || Names.resemblesAny(key, known))) {
        throw Names.unknown("Kafka " + version + " broker setting", key, known);
      }
    };
  }
}
