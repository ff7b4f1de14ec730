package io.mqlab.kafka.files;

import static io.mqlab.api.scenario.Scope.CLIENT;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * librdkafka's TLS and SASL settings. One that would be dropped for lack of an equal is refused.
 */
final class LibrdkafkaLogin {
  private static final String MODULES = "org.apache.kafka.common.security.";
  private static final String OAUTH = "sasl.oauthbearer.";

  private final JavaClient client;
  private final FileReading reading;
  private final Map<String, FileKey> keys = new LinkedHashMap<>();

  LibrdkafkaLogin(JavaClient client, List<PlainKey> all) {
    this.client = client;
    this.reading = client.reading;
    for (PlainKey key : all.stream().filter(it -> isLogin(it.name())).toList()) {
      String name =
          key.name().replace("mechanisms", "mechanism").replace("client.credentials.", "");
      Optional.ofNullable(keys.put(name, key.written()))
          .ifPresent(earlier -> reading.replace(earlier, key.written()));
    }
  }

  private static boolean isLogin(String name) {
    return Librdkafka.knows(name) && name.matches("(enable\\.)?(security|ssl|sasl|https)\\..*");
  }

  void read() {
    if (!client.logsIn(List.copyOf(keys.values()))) {
      return;
    }
    keys.values().stream()
        .filter(key -> key.value().isEmpty())
        .forEach(key -> reading.leaveOut(key, "it has no value"));
    keys.values().removeIf(reading::knows);
    // .NET writes SaslSsl.
    put("security.protocol", "security.protocol", it -> upper(it).replaceFirst("SASL_?", "SASL_"));
    String protocol = reading.value(CLIENT, "security.protocol").orElse("PLAINTEXT");
    if (protocol.endsWith("SSL")) {
      tls();
    }
    if (protocol.startsWith("SASL")) {
      sasl();
    }
    keys.values().removeIf(reading::knows);
    keys.forEach(
        (name, key) -> {
          if (name.contains("ssl.") && protocol.endsWith("SSL")) {
            reading.refuse(key, null, "The Java client, which stands in, has no equal. Remove it.");
          } else {
            reading.leaveOut(key, "this protocol and mechanism do not use it");
          }
        });
  }

  private void tls() {
    Pem pem = new Pem(client.file, CLIENT);
    if (!harmless("ssl.ca.location", "probe")) {
      all("ssl.ca.location", "ssl.ca.pem").forEach(pem::trust);
    }
    all("ssl.certificate.location", "ssl.certificate.pem").forEach(pem::certificate);
    if (all("ssl.key.location", "ssl.key.pem").stream().anyMatch(pem::privateKey)) {
      put("ssl.key.password", "ssl.key.password", UnaryOperator.identity());
    } else {
      all("ssl.key.password").forEach(key -> reading.leaveOut(key, "no key is encrypted"));
    }
    for (FileKey store : all("ssl.keystore.location")) {
      reading.apply(store, CLIENT, "ssl.keystore.location", client.file.location(store).toString());
      reading.apply(store, CLIENT, "ssl.keystore.type", "PKCS12");
    }
    put("ssl.keystore.password", "ssl.keystore.password", UnaryOperator.identity());
    String names = "ssl.endpoint.identification.algorithm";
    put(names, names, it -> it.equalsIgnoreCase("none") ? "" : it);
    harmless("enable.ssl.certificate.verification", "true");
    harmless("ssl.ca.certificate.stores", "Root");
  }

  private void sasl() {
    put(
        "sasl.mechanism",
        "sasl.mechanism",
        it -> upper(it).replaceFirst("SCRAM-?SHA-?", "SCRAM-SHA-"));
    String mechanism = reading.value(CLIENT, "sasl.mechanism").orElse("GSSAPI");
    Map<String, String> options = new LinkedHashMap<>();
    if (mechanism.equals("GSSAPI")) {
      String service = "sasl.kerberos.service.name";
      put(service, service, UnaryOperator.identity());
      reading.byDefault(service, CLIENT, service, "kafka");
      options.put("principal", value("sasl.kerberos.principal").orElse("kafkaclient"));
      Optional<String> keytab = value("sasl.kerberos.keytab");
      keytab.ifPresent(file -> options.put("keyTab", file));
      options.put(keytab.isPresent() ? "useKeyTab" : "useTicketCache", "true");
      login(Jaas.KERBEROS, options, "sasl.kerberos.principal", "sasl.kerberos.keytab");
    } else if (!mechanism.equals("OAUTHBEARER")) {
      value("sasl.username").ifPresent(name -> options.put("username", name));
      value("sasl.password").ifPresent(word -> options.put("password", word));
      String module = mechanism.equals("PLAIN") ? "plain.Plain" : "scram.Scram";
      login(MODULES + module + "LoginModule", options, "sasl.username", "sasl.password");
    } else if (value(OAUTH + "method").filter("oidc"::equalsIgnoreCase).isPresent()
        && keys.containsKey(OAUTH + "client.secret")) {
      oidc();
    } else {
      reading.refuse(
          all("sasl.mechanism").get(0),
          CLIENT + ".sasl.login.callback.handler.class",
          "Only OIDC with a client secret can be translated. Otherwise a Java handler, in"
              + " --client-jar, must get the token.");
    }
  }

  private void oidc() {
    for (String part : List.of("client.id", "client.secret", "scope", "token.endpoint.url")) {
      String lead = part.startsWith("client") ? "client.credentials." : "";
      put(OAUTH + part, OAUTH + lead + part, UnaryOperator.identity());
    }
    put(
        OAUTH + "method",
        "sasl.login.callback.handler.class",
        it -> MODULES + "oauthbearer.OAuthBearerLoginCallbackHandler");
    Map<String, String> options = new LinkedHashMap<>();
    Stream.of(value(OAUTH + "extensions").orElse("").split(",", -1))
        .map(pair -> pair.strip().split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> options.put("extension_" + pair[0], pair[1]));
    login(
        MODULES + "oauthbearer.OAuthBearerLoginModule",
        options,
        OAUTH + "method",
        OAUTH + "extensions");
  }

  private void login(String module, Map<String, String> options, String... parts) {
    List<FileKey> given = all(parts);
    if (!given.isEmpty()) {
      Jaas.apply(reading, given, Jaas.line(module, "required", options));
    }
  }

  /** Sets aside a key that asks for what Java does anyway. */
  private boolean harmless(String name, String usual) {
    boolean same = value(name).filter(usual::equalsIgnoreCase).isPresent();
    if (same) {
      reading.leaveOut(all(name).get(0), "Java does the same by itself");
    }
    return same;
  }

  private void put(String name, String setting, UnaryOperator<String> meaning) {
    all(name).forEach(key -> client.put(key, CLIENT, setting, meaning));
  }

  private Optional<String> value(String name) {
    return Optional.ofNullable(keys.get(name)).map(client.file::value);
  }

  private List<FileKey> all(String... names) {
    return Stream.of(names).flatMap(name -> Stream.ofNullable(keys.get(name))).toList();
  }

  private static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
