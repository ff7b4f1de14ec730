package io.mqlab.rocketmq.deploy;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.support.ServerJars;
import io.mqlab.api.Names;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.rocketmq.settings.AccessKeys;
import io.mqlab.rocketmq.settings.Setters;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the jars of RocketMQ's servers, and holds the broker's settings to them. */
public final class Installer {
  // The controller's protocol and the broker's start-up have kept their present form since.
  private static final Version OLDEST = Version.parse("5.2");
  private static final Version OLDEST_WITH_ACL = Version.parse("5.3");
  private static final String ROCKSDB = "org.rocksdb:rocksdbjni:8.4.4";
  private static final String RELEASE = "\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}(?:-SNAPSHOT)?";
  private static final Pattern BROKER_JAR =
      Pattern.compile("rocketmq-broker-(" + RELEASE + ")\\.jar");
  private static final List<String> OF_BROKERS =
      List.of("common.BrokerConfig", "store.config.MessageStoreConfig");
  private static final List<String> OF_CONTROLLERS = List.of("common.ControllerConfig");
  private static final List<String> OF_BOTH =
      List.of("remoting.netty.NettyServerConfig", "remoting.netty.NettyClientConfig");

  private Installer() {}

  public static Installation install(Scenario scenario, Artifacts artifacts) {
    Path home = scenario.cluster().home();
    Installation installation =
        home != null
            ? fromHome(home)
            : fetch(Objects.requireNonNull(scenario.cluster().version()), artifacts);
    if (AccessKeys.of(scenario).isPresent()) {
      require(OLDEST_WITH_ACL, installation.version(), "with ACL keys");
    }
    if (home == null && usesRocksDb(scenario)) {
      installation = withRocksDbForArm(installation, artifacts);
    }
    String version = installation.version();
    ServerJars.checkSettings(
        scenario.settings(),
        installation,
        "RocketMQ",
        server -> settingCheck(server, version, scenario.cluster()));
    return scenario.mode() == Mode.VERIFY ? installation.quickToStart(artifacts) : installation;
  }

  private static Installation fetch(String version, Artifacts artifacts) {
    refuseIf(
        !version.matches(RELEASE),
        "'" + version + "' is not a RocketMQ release. Give all three numbers, such as 5.3.3.");
    require(OLDEST, version, "");
    return new Installation(
        version,
        artifacts.classPath(
            Stream.of("broker", "namesrv", "controller")
                .map(server -> "org.apache.rocketmq:rocketmq-" + server + ":" + version)
                .toList()));
  }

  /** ACL keeps its users there. */
  private static boolean usesRocksDb(Scenario scenario) {
    return AccessKeys.of(scenario).isPresent()
        || scenario.settings().all().stream()
            .filter(it -> it.scope() == Scope.BROKER)
            .anyMatch(it -> (it.key() + it.value()).matches("(?is).*rocksdb.*"));
  }

  /**
   * RocketMQ 5.3's own build of RocksDB has no native library for Linux on arm64. The official jar
   * that it was made from comes last, so it supplies only what is missing.
   */
  private static Installation withRocksDbForArm(Installation installation, Artifacts artifacts) {
    return new Installation(
        installation.version(),
        Stream.concat(installation.files().stream(), artifacts.classPath(List.of(ROCKSDB)).stream())
            .distinct()
            .toList());
  }

  private static Installation fromHome(Path home) {
    Optional<Installation> found =
        ServerJars.release(ServerJars.in(home.resolve("lib")), BROKER_JAR);
    refuseIf(
        found.isEmpty(),
        home
            + " holds no RocketMQ server: there is no lib/rocketmq-broker-VERSION.jar. Give an"
            + " unpacked binary release.");
    require(OLDEST, found.orElseThrow().version(), "");
    return found.orElseThrow();
  }

  private static void require(Version oldest, String version, String how) {
    refuseIf(
        Version.parse(version).compareTo(oldest) < 0,
        ("mqlab starts RocketMQ " + how).strip() + " from " + oldest + " on, not " + version + ".");
  }

  /** Holds a setting to the setters of the server's own classes. */
  private static Consumer<Setting> settingCheck(
      ClassLoader server, String version, ClusterSpec cluster) throws ClassNotFoundException {
    Setters known = setters(server, List.of(OF_BROKERS, OF_CONTROLLERS, OF_BOTH));
    Setters ofBrokers = setters(server, List.of(OF_BROKERS, OF_BOTH));
    Setters ofControllers = setters(server, List.of(OF_CONTROLLERS, OF_BOTH));
    return setting -> {
      if (!known.names().contains(setting.key())) {
        throw Names.unknown(
            "RocketMQ " + version + " broker setting", setting.key(), known.names());
      }
      known.check(setting);
      String node = setting.node();
      if (node != null) {
        boolean broker = cluster.brokerNames().contains(node);
        refuseIf(
            !(broker ? ofBrokers : ofControllers).names().contains(setting.key()),
            "%s would have no effect: only a %s reads %s, and %s is not one."
                .formatted(setting.name(), broker ? "controller" : "broker", setting.key(), node));
      }
    };
  }

  private static Setters setters(ClassLoader server, List<List<String>> groups)
      throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : groups.stream().flatMap(List::stream).toList()) {
      classes.add(server.loadClass("org.apache.rocketmq." + name));
    }
    return new Setters(classes);
  }
}
