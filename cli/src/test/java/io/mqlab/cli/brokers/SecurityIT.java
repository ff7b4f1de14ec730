package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.deploy.Host;
import io.mqlab.cli.support.Leaks;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.lab.Commands;
import io.mqlab.result.run.RunResult;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TLS and SASL against a real broker with a listener of each kind. */
class SecurityIT {
  private static final String PASSWORD = "marked-Zq8-password";
  private static final int TLS = 1;
  private static final int MUTUAL_TLS = 2;
  private static final int SASL_TLS = 3;
  private static final int SASL = 4;

  @TempDir static Path keys;
  private static TestKafka kafka;
  @TempDir Path folder;

  @BeforeAll
  static void startBroker() throws Exception {
    Commands.require(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "SAN=IP:127.0.0.1",
            "-keystore",
            store(),
            "-storepass",
            PASSWORD));
    KeyStore store = KeyStore.getInstance(new File(store()), PASSWORD.toCharArray());
    pem("ca.pem", "CERTIFICATE", store.getCertificate("mykey").getEncoded());
    pem("key.pem", "PRIVATE KEY", store.getKey("mykey", PASSWORD.toCharArray()).getEncoded());
    kafka = new TestKafka(SecurityIT::listeners);
    kafka
        .admin()
        .alterUserScramCredentials(
            List.of(
                new UserScramCredentialUpsertion(
                    "app", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096), PASSWORD)))
        .all()
        .get();
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  static Stream<Object[]> workingSettings() {
    return Stream.of(
        new Object[] {TLS, "security.protocol=SSL\n" + trust()},
        new Object[] {MUTUAL_TLS, "security.protocol=SSL\n" + trust() + identity()},
        new Object[] {SASL_TLS, "security.protocol=SASL_SSL\n" + trust() + plain(PASSWORD)},
        new Object[] {SASL, "security.protocol=SASL_PLAINTEXT\n" + scram(PASSWORD)},
        // librdkafka's names.
        new Object[] {
          SASL_TLS,
          "security.protocol=sasl_ssl\nssl.ca.location=ca.pem\nsasl.mechanisms=SCRAM-SHA-256\n"
              + "sasl.username=app\nsasl.password="
              + PASSWORD
        },
        new Object[] {
          MUTUAL_TLS,
          "security.protocol=ssl\nssl.ca.location=ca.pem\nssl.certificate.location=ca.pem\n"
              + "ssl.key.location=key.pem\nssl.key.password="
              + PASSWORD
        });
  }

  @ParameterizedTest(name = "listener {0}")
  @MethodSource("workingSettings")
  void runsThroughEachListener(int listener, String properties) throws IOException {
    assertThat(bench(listener, properties).exits(0).result().messages().received()).isEqualTo(200);
  }

  @Test
  void aSpringFileLogsInOverTls() throws IOException {
    Path config =
        Files.writeString(
            keys.resolve("application.yml"),
            """
            app.word: %s
            spring:
              ssl.bundle.pem.cluster.truststore.certificate: classpath:ca.pem
              kafka:
                producer:
                  security.protocol: SASL_SSL
                  ssl.bundle: cluster
                  properties:
                    sasl.mechanism: SCRAM-SHA-256
                jaas:
                  enabled: true
                  login-module: org.apache.kafka.common.security.scram.ScramLoginModule
                  options: {username: "${UNSET:app}", password: "${app.word}"}
            """
                .formatted(PASSWORD));

    assertThat(bench(SASL_TLS, config).exits(0).result().messages().received()).isEqualTo(200);
  }

  @Test
  void aHandlerInAJarLogsInWithAJaasFile() throws IOException {
    Path source =
        Files.writeString(
            keys.resolve("Handler.java"),
            """
            import java.util.*;
            import javax.security.auth.callback.*;

            public class Handler implements org.apache.kafka.common.security.auth.AuthenticateCallbackHandler {
              private String user, word;

              public void configure(Map<String, ?> settings, String mechanism, List<javax.security.auth.login.AppConfigurationEntry> login) {
                user = (String) login.get(0).getOptions().get("who");
                word = (String) settings.get("handler.word");
              }

              public void handle(Callback[] callbacks) {
                for (Callback asked : callbacks) {
                  if (asked instanceof NameCallback name) name.setName(user);
                  if (asked instanceof PasswordCallback password) password.setPassword(word.toCharArray());
                }
              }

              public void close() {}
            }
            """);
    Path jar = keys.resolve("handler.jar");
    tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
    tool("jar", "cf", jar.toString(), "-C", keys.toString(), "Handler.class");
    Path jaas =
        Files.writeString(
            keys.resolve("jaas.conf"),
            "KafkaClient { org.apache.kafka.common.security.plain.PlainLoginModule required"
                + " who=app; };");
    String properties =
        "security.protocol=SASL_SSL\n"
            + "sasl.mechanism=PLAIN\n"
            + "sasl.client.callback.handler.class=Handler\n"
            + "handler.word="
            + PASSWORD
            + "\n"
            + trust();

    assertThat(bench(SASL_TLS, properties, "--jaas-file=" + jaas).exits(2).err())
        .contains("--client-jar");
    assertThat(
            bench(SASL_TLS, properties, "--jaas-file=" + jaas, "--client-jar=" + jar)
                .exits(0)
                .result()
                .messages()
                .received())
        .isEqualTo(200);
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static void pem(String name, String label, byte[] content) throws IOException {
    Files.writeString(
        keys.resolve(name),
        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
  }

  @Test
  void theWireClientSendsAndReadsThroughTlsAndSasl() throws IOException {
    String properties = "security.protocol=SASL_SSL\n" + trust() + plain(PASSWORD);
    // More than the socket takes at once.
    String flags = "--client wire --rate max --size 200KiB";

    RunResult result = bench(SASL_TLS, properties, flags.split(" ")).exits(0).result();

    assertThat(result.messages().acknowledged()).isEqualTo(200);
    assertThat(result.messages().received()).isEqualTo(200);
    assertThat(result.client()).isEqualTo("mqlab wire client");
  }

  @Test
  void theWireClientAuthenticatesAgainWhenItsSessionRunsOut() throws IOException {
    String properties = "security.protocol=SASL_PLAINTEXT\n" + scram(PASSWORD);
    // With no retries, a connection that the broker cut would cost the second message.
    String flags = "--client wire --messages 2 --rate 0.45 --consumers 0 --set producer.retries=0";

    RunResult result = bench(SASL, properties, flags.split(" ")).exits(0).result();

    assertThat(result.messages().acknowledged()).isEqualTo(2);
  }

  static Stream<Object[]> mistakes() {
    return Stream.of(
        new Object[] {
          "rejected the user name or password",
          SASL_TLS,
          "security.protocol=SASL_SSL\n" + trust() + plain(PASSWORD + "x")
        },
        new Object[] {
          "rejected the user name or password",
          SASL,
          "security.protocol=SASL_PLAINTEXT\n" + scram(PASSWORD + "x")
        },
        new Object[] {"certificate is not trusted", TLS, "security.protocol=SSL\n"},
        new Object[] {
          "wants a client certificate", MUTUAL_TLS, "security.protocol=SSL\n" + trust()
        },
        new Object[] {
          "the port speaks TLS, and mqlab sent plaintext", TLS, "security.protocol=PLAINTEXT"
        });
  }

  @ParameterizedTest(name = "{0} at listener {1}")
  @MethodSource("mistakes")
  void eachMistakeNamesItsCause(String cause, int listener, String properties) throws IOException {
    assertThat(bench(listener, properties).exits(4).err()).contains(cause);
  }

  @Test
  void aMalformedLoginDoesNotQuoteThePassword() throws IOException {
    String properties =
        "security.protocol=SASL_PLAINTEXT\n"
            + "sasl.mechanism=PLAIN\n"
            + "sasl.jaas.config=M required username=\"a\" "
            + PASSWORD
            + ";\n";

    assertThat(bench(SASL, properties).exits(2).err()).contains("sasl.jaas.config is malformed");
  }

  /** Kafka gives such a user an empty list of groups, and no error. */
  @Test
  void groupsThatAUserMayNotSeeCouldBeReadingTheTopic() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    String properties =
        "security.protocol=SASL_SSL\n" + trust() + plain(PASSWORD).replace("\"app\"", "\"guest\"");
    kafka
        .admin()
        .createAcls(
            List.of(
                new AclBinding(
                    new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                    new AccessControlEntry(
                        "User:guest", "*", AclOperation.ALL, AclPermissionType.ALLOW))))
        .all()
        .get();

    assertThat(bench(SASL_TLS, properties, "--topic", topic).exits(2).err())
        .contains("cannot tell which groups read", "may not describe");
    // Nor may this user write a heartbeat, which must not stop the run.
    bench(SASL_TLS, properties, "--topic", topic, "--allow-other-consumers", "--consumers", "0")
        .exits(0);
  }

  private Mqlab.Ended bench(int listener, String properties, String... more) throws IOException {
    Path config =
        Files.writeString(Files.createTempFile(keys, "client", ".properties"), properties);
    return bench(listener, config, more);
  }

  /** Every run is also searched for the password. */
  private Mqlab.Ended bench(int listener, Path config, String... more) {
    Leaks leaks = new Leaks(folder);
    Mqlab.Ended run =
        leaks.run(
            new Mqlab(folder),
            "bench kafka://" + kafka.address(listener) + " --messages 200 --config " + config,
            more);
    assertThat(leaks.of(PASSWORD)).isEmpty();
    return run;
  }

  private static String listeners(Host host) {
    Map<String, Integer> ports =
        Map.of(
            "CLIENT",
            9092,
            "PEER",
            9094,
            "TLS",
            TLS,
            "MUTUAL",
            MUTUAL_TLS,
            "SASLTLS",
            SASL_TLS,
            "SASL",
            SASL);
    String advertised =
        ports.entrySet().stream()
            .map(it -> it.getKey() + "://127.0.0.1:" + host.port(it.getValue()))
            .collect(Collectors.joining(","));
    return String.join(
        "\n",
        "advertised.listeners=" + advertised,
        "listeners=" + advertised + ",CONTROLLER://127.0.0.1:" + host.port(9093),
        "listener.security.protocol.map=CLIENT:PLAINTEXT,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT,TLS:SSL,MUTUAL:SSL,SASLTLS:SASL_SSL,SASL:SASL_PLAINTEXT",
        "listener.name.sasl.scram-sha-256.connections.max.reauth.ms=2000",
        "listener.name.mutual.ssl.client.auth=required",
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS;User:CN=test;User:app",
        "listener.name.sasltls.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256",
        "listener.name.sasltls.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule"
            + " required;",
        "listener.name.sasltls.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule"
            + " required user_guest=\""
            + PASSWORD
            + "\" user_app=\""
            + PASSWORD
            + "\";",
        "listener.name.sasl.sasl.enabled.mechanisms=SCRAM-SHA-256",
        "listener.name.sasl.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule"
            + " required;",
        trust() + identity());
  }

  private static String store() {
    return keys.resolve("keys.p12").toString();
  }

  private static String trust() {
    return "ssl.truststore.location=" + store() + "\nssl.truststore.password=" + PASSWORD + "\n";
  }

  private static String identity() {
    return trust().replace("truststore", "keystore");
  }

  private static String plain(String password) {
    return login("PLAIN", "plain.PlainLoginModule", password);
  }

  private static String scram(String password) {
    return login("SCRAM-SHA-256", "scram.ScramLoginModule", password);
  }

  private static String login(String mechanism, String module, String password) {
    return "sasl.mechanism="
        + mechanism
        + "\nsasl.jaas.config=org.apache.kafka.common.security."
        + module
        + " required username=\"app\" password=\""
        + password
        + "\";\n";
  }
}
