package io.mqlab.kafka.deploy;

import io.mqlab.api.deploy.Host;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * TLS between clients and a started cluster: each node makes a certificate for itself, and clients
 * trust exactly those. The keys live in the nodes' private folders and end with the run.
 */
final class SelfSignedTls {
  private static final String STORE = "node.p12";
  private static final String CERTIFICATE = "node.pem";
  // keytool insists on one. The folder is what protects the key.
  private static final String STORE_PHRASE = "throwaway";

  private SelfSignedTls() {}

  static List<List<String>> setup(Host host) {
    return List.of(
        keytool(
            host,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-validity",
            "60",
            "-dname",
            "CN=" + host.name(),
            "-ext",
            "SAN=IP:" + host.address()),
        keytool(host, "-exportcert", "-rfc", "-file", CERTIFICATE));
  }

  static Map<String, String> serverSettings() {
    return Map.of(
        "ssl.keystore.type",
        "PKCS12",
        "ssl.keystore.location",
        STORE,
        "ssl.keystore.password",
        STORE_PHRASE);
  }

  /** The scenario with what its clients need, once the set-up has run. */
  static Scenario forClients(Scenario scenario, Collection<Host> brokers) {
    String certificates =
        brokers.stream().map(host -> host.read(CERTIFICATE)).collect(Collectors.joining());
    List<Setting> settings =
        List.of(
            setting("security.protocol", "SSL"),
            setting("ssl.truststore.type", "PEM"),
            setting("ssl.truststore.certificates", certificates));
    return scenario.withSettings(scenario.settings().overriddenBy(new Settings(settings)));
  }

  private static Setting setting(String key, String value) {
    return new Setting(Scope.CLIENT, key, value, "--tls", false);
  }

  private static List<String> keytool(Host host, String... arguments) {
    List<String> command = new ArrayList<>(List.of(host.javaProgram("keytool").toString()));
    Collections.addAll(command, arguments);
    Collections.addAll(command, "-J-XX:-UsePerfData", "-alias", "node");
    Collections.addAll(command, "-keystore", STORE, "-storepass", STORE_PHRASE);
    return command;
  }
}
