package io.mqlab.rocketmq.deploy;

import io.mqlab.api.Address;
import io.mqlab.api.Io;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.JavaServer;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The command lines of RocketMQ's servers, and the files that they name. */
record ServerCommands(Scenario scenario, Installation installation) {
  // The collector of RocketMQ's own start script, whose heap of 8 GiB few test machines can spare.
  private static final List<String> AS_IN_PRODUCTION =
      List.of(
          "-Xms1g",
          "-Xmx1g",
          "-XX:+UseG1GC",
          "-XX:G1ReservePercent=25",
          "-XX:InitiatingHeapOccupancyPercent=30",
          "-XX:SoftRefLRUPolicyMSPerMB=0");
  private static final String LAUNCHER_FOLDER = "launcher";
  private static final String LOGGING =
      """
      <configuration>
        <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
          <encoder><pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS} %p %c{0} - %m%n%ex{4}</pattern></encoder>
        </appender>
        <logger name="RocketmqBroker" level="INFO"/>
        <logger name="RocketmqStore" level="INFO"/>
        <logger name="RocketmqController" level="INFO"/>
        <root level="WARN"><appender-ref ref="out"/></root>
      </configuration>
      """;

  List<String> brokerFlags() {
    return scenario.mode() == Mode.VERIFY ? JavaServer.QUICK_TO_START : AS_IN_PRODUCTION;
  }

  /** The ports and the addresses are as {@link BrokerLauncher#main} takes them. */
  List<String> broker(Host host, Path config, List<Integer> ports, List<Address> withoutFast) {
    List<String> words =
        new ArrayList<>(List.of(BrokerLauncher.class.getName(), config.toString(), host.address()));
    ports.forEach(port -> words.add(port.toString()));
    withoutFast.forEach(address -> words.add(address.toString()));
    return java(host, brokerFlags(), words.toArray(String[]::new));
  }

  /** No message passes through a name server or a controller, so their speed matters little. */
  List<String> service(Host host, String mainClass, Path config) {
    return java(host, JavaServer.QUICK_TO_START, mainClass, "-c", config.toString());
  }

  /** As {@link #service}, where the controller binds another port than its peers know it by. */
  List<String> relayedController(Host host, String mainClass, Path config, int port) {
    return java(
        host,
        JavaServer.QUICK_TO_START,
        ControllerLauncher.class.getName(),
        mainClass,
        config.toString(),
        String.valueOf(port));
  }

  /** Writes all that a server on this host reads, and returns its configuration file. */
  static Path writeFiles(Host host, Map<String, String> settings) {
    for (Class<?> launcher :
        List.of(BrokerLauncher.class, ControllerLauncher.class, ConnectTimeout.class)) {
      String file = launcher.getName().replace('.', '/') + ".class";
      host.write(LAUNCHER_FOLDER + "/" + file, Io.resource(launcher, "/" + file));
    }
    host.write("logback.xml", LOGGING);
    return host.write("server.properties", JavaServer.propertiesText(settings));
  }

  private List<String> java(Host host, List<String> flags, String... mainAndArguments) {
    List<String> all = new ArrayList<>(flags);
    Stream.of(
            "java.lang",
            "java.net",
            "java.nio",
            "sun.nio.ch",
            "jdk.internal.ref",
            "jdk.internal.misc")
        .forEach(part -> all.add("--add-opens=java.base/" + part + "=ALL-UNNAMED"));
    Stream.of("rocketmq.home.dir", "user.home", "jna.tmpdir")
        .forEach(property -> all.add("-D" + property + "=" + host.directory()));
    Collections.addAll(
        all,
        "-Duser.timezone=UTC",
        "-Djava.net.preferIPv4Stack=true",
        "-Drmq.logback.configurationFile=" + host.directory().resolve("logback.xml").toUri(),
        // Otherwise each listener first makes itself a certificate.
        "-Dtls.server.mode=disabled");
    return JavaServer.command(
        host,
        installation,
        all,
        List.of(host.directory().resolve(LAUNCHER_FOLDER)),
        mainAndArguments);
  }
}
