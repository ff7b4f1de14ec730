package io.mqlab.kafka;

import static io.mqlab.testsupport.Scenarios.flags;
import static io.mqlab.testsupport.Scenarios.inForce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.store.run.Json;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioBundle;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What applications' own files come to in a run. */
class ClientConfigTest {
  private static final Path SAMPLES = Path.of("src/test/resources/client-files");
  private static final String URL = "kafka://127.0.0.1:1";
  private static final String SECRET = "marked-Zq8";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "application.properties, producer.acks=1 producer.compression.type=gzip producer.linger.ms=200",
    "application.yml, producer.acks=0 producer.retries=0 consumer.enable.auto.commit=true",
    "librdkafka-tuning.properties, producer.acks=1 producer.compression.type=gzip"
        + " producer.linger.ms=200 producer.enable.idempotence=false",
    "librdkafka-sasl.properties, client.security.protocol=SASL_SSL client.sasl.mechanism=PLAIN"
  })
  void theSamplesAreInForce(String name, String expected) {
    assertThat(inForce(resolve(URL, SAMPLES.resolve(name), ""))).contains(expected.split(" "));
  }

  /** Lines are parted by semicolons. A setting that starts with "!" must be absent. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kafka    | producer.acks=1;acks=all;consumer.max.poll.records=7 || producer.acks=1 consumer.max.poll.records=7 consumer.auto.offset.reset=latest
          kafka    | kafka.producer.acks=0 || producer.acks=0
          kafka    | producer.acks=1 | client.acks=all | client.acks=all !producer.acks
          kafka    | acks=1;security.protocol=SSL;group.id=g || producer.acks=1 !client.security !consumer.group.id
          kafka    | spring.kafka.producer.batchSize=32KB;spring.kafka.consumer.fetch_max_wait=PT2S || producer.batch.size=32768 consumer.fetch.max.wait.ms=2000
          kafka    | SPRING_KAFKA_PRODUCER_ACKS=0;SPRING_KAFKA_PRODUCER_PROPERTIES_LINGER_MS=9 || producer.acks=0 producer.linger.ms=9
          kafka    | spring.kafka.producer.properties[acks]=0;spring.kafka.producer.acks=1;spring.kafka.properties.acks=all || producer.acks=0
          kafka    | spring.kafka.producer.acks=${UNSET:${my.acks}};my.acks=${ACKS};db=${UNSET} || producer.acks=1
          kafka    | spring.kafka.properties.isolation.level=read_committed || consumer.isolation.level=read_uncommitted consumer.enable.auto.commit=false consumer.auto.offset.reset=latest
          kafka    | spring.kafka.consumer.isolation-level=READ-COMMITTED || consumer.isolation.level=read_committed
          kafka    | spring.kafka.producer.acks=all;spring.kafka.producer.enable-idempotence=true || producer.acks=all
          kafka    | spring.kafka.client-id=a;app.kafka.acks=0 | producer.acks=0 | producer.acks=0
          kafka    | request.required.acks=1;auto.offset.reset=smallest || producer.acks=1 consumer.auto.offset.reset=earliest consumer.isolation.level=read_committed
          kafka    | topic.acks=0;message.timeout.ms=3000;linger.ms=0.6 || producer.acks=0 producer.linger.ms=1 producer.request.timeout.ms=2999
          kafka    | [default];acks=1;[consumer];fetch.min.bytes=9 || producer.acks=1 producer.enable.idempotence=false consumer.fetch.min.bytes=9
          kafka    | {"Kafka":{"ProducerSettings":{"Acks":"Leader","LingerMs":7}}} || producer.acks=1 producer.linger.ms=7
          kafka    | transactional.id=a;compression.codec=zstd;compression.level=5 || !producer.enable.idempotence producer.compression.zstd.level=5
          kafka    | spring.kafka.producer.acks=all;#---;spring.config.activate.on-cloud-platform=kubernetes;spring.kafka.producer.acks=0 | --profile=kubernetes | producer.acks=0
          kafka    | sasl.jaas.config=x;request.required.acks=1 | --config-format=librdkafka | producer.acks=1
          kafka    | retries=10 || !producer.enable.idempotence
          kafka    | retries=10 | --config-format=librdkafka | producer.enable.idempotence=false
          kafka    | fetch.wait.max.ms=9 | --fault=kill-consumer | consumer.commit.before.processing=true
          kafka    | enable.auto.offset.store=false | --fault=kill-consumer | consumer.commit.before.processing=false
          kafka    | compression.codec=lz4 | --fault=kill-consumer | !consumer.commit.before.processing
          """)
  void aFileMeansWhatItsOwnClientMakesOfIt(
      String target, String lines, String flag, String expected) throws IOException {
    List<String> inForce = inForce(resolve(target, write("app.conf", lines), flag));
    for (String setting : expected.split(" ", -1)) {
      if (setting.startsWith("!")) {
        assertThat(inForce).noneMatch(it -> it.startsWith(setting.substring(1)));
      } else {
        assertThat(inForce).contains(setting);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spring.kafka.client-id=a;app.kafka.acks=0                | :2: app.kafka.acks
          spring.kafka.acks=0                                      | :1: spring.kafka.acks
          spring.kafka.producer.enable.idempotence=false           | --set producer.enable.idempotence=
          spring.kafka.producer.ack=0                              | Did you mean 'acks'?
          spring.kafka.client-id=a;spring.cloud.stream.bindings.out.destination=t | acks is 1 by default
          spring.kafka.client-id=a;spring.kafka.sasl.mechanism=PLAIN | :2: spring.kafka.sasl.mechanism
          spring.kafka.producer.acks=${UNSET}                      | refers to UNSET
          spring.kafka.producer.acks=${a};a=${a}                   | circle
          spring.kafka.producer.acks=1;spring.profiles.active=@p@  | --profile
          spring.kafka.producer.acks=1\\;stripe=word             | runs on into another key
          KafkaClient {;M required                                 | --jaas-file
          spring.kafka.ssl.bundle=gone                             | no such bundle
          key.serializer=S;request.required.acks=1                 | :2: request.required.acks
          mp.messaging.outgoing.prices.acks=0                      | mp.messaging.outgoing.prices.acks
          security.protocol=ssl;enable.ssl.certificate.verification=false | :2: enable.ssl.certificate
          security.protocol=ssl;ssl.ca.location=/gone.pem          | :2: ssl.ca.location
          security.protocol=sasl_ssl;sasl.mechanisms=OAUTHBEARER   | --client-jar
          spring.rabbitmq.host=h;server.port=80                    | nothing in
          """)
  void whatMattersAndCannotBeHonouredIsRefusedByName(String lines, String named)
      throws IOException {
    Path file = write("app.properties", lines);
    assertThatThrownBy(() -> resolve(URL, file, null))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(named);
  }

  @Test
  void aClientsDefaultsAreNotKeysOfItsFile() throws IOException {
    Path file = write("kcat.conf", "");
    assertThatThrownBy(() -> resolve(URL, file, null)).hasMessageEndingWith("it has no keys.");
  }

  @Test
  void profilesAreChosenAsSpringChoosesThem() throws IOException {
    Path base =
        write(
            "application.yml",
            """
            spring.profiles.active: dev
            spring.profiles.group.live: [eu, prod]
            spring.kafka.producer: {acks: all, retries: 1}
            ---
            spring.config.activate.on-profile: "(dev | eu) & !prod"
            spring.kafka.producer.retries: 2
            ---
            spring.profiles: eu
            spring.config.import: optional:classpath:more.properties
            """);
    write("more.properties", "spring.kafka.producer.retries=3");
    Path prod = write("application-prod.yml", "spring.kafka.producer.acks: 1");

    assertThat(inForce(resolve(URL, base, null)))
        .contains("producer.acks=all", "producer.retries=2");
    assertThat(inForce(resolve(URL, prod, null))).contains("producer.acks=1", "producer.retries=1");
    ResolvedScenario live = resolve(URL, base, "--profile=live");
    assertThat(inForce(live)).contains("producer.acks=1", "producer.retries=3");
    assertThat(live.scenario().settings().spell("producer.acks", "all"))
        .isEqualTo("spring.kafka.producer.acks=all (application-prod.yml:1)");
    assertThatThrownBy(() -> resolve(URL, base, "--profile=prd")).hasMessageContaining("prd");
  }

  @Test
  void anRsaKeyInOpenSslsOlderFormReachesJavaAsPkcs8() throws Exception {
    byte[] pkcs8 = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    String pkcs1 =
        Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
    write("key.pem", "-----BEGIN RSA PRIVATE KEY-----;" + pkcs1 + ";-----END RSA PRIVATE KEY-----");

    assertThat(
            inForce(
                resolve(
                    URL, write("a.conf", "security.protocol=ssl;ssl.key.location=key.pem"), null)))
        .anyMatch(it -> it.contains(Base64.getEncoder().encodeToString(pkcs8)));
  }

  @Test
  void everyKeyIsAccountedForAndNoSecretIsCarried() throws IOException {
    Path file =
        write(
            "application.yml",
            """
            stripe: SECRET-1
            spring:
              datasource.url: jdbc:x://u:SECRET-2@db
              kafka:
                producer.acks: 1
                consumer.group-id: g
                properties:
                  registry.login: SECRET-3
                  sasl.jaas.config: M required password="${pw}";
            pw: own-word
            """
                .replace("SECRET", SECRET));
    ResolvedScenario resolved = resolve(URL, file, null);

    assertThat(resolved.scenario().settings().files().get(0).keys())
        .filteredOn(key -> key.line() != null)
        .extracting(key -> key.line() + " " + key.outcome())
        .containsExactly(
            "1 left-out",
            "3 left-out",
            "5 translated",
            "6 overridden",
            "8 left-out",
            "9 translated",
            "10 left-out");
    assertThat(Json.line(ScenarioBundle.of(resolved, Map.of())))
        .contains("own-word")
        .doesNotContain(SECRET);
  }

  private Path write(String name, String lines) throws IOException {
    return Files.writeString(
        folder.resolve(name), name.endsWith("ml") ? lines : lines.replace(';', '\n'));
  }

  /** The flag may be a setting, or null. */
  private static ResolvedScenario resolve(String target, Path file, String flag) {
    ScenarioDraft draft = flags("--mode=verify", "--target=" + target, "--config=" + file);
    if (flag != null && !flag.isEmpty()) {
      draft = draft.overriddenBy(flags(flag.startsWith("--") ? flag : "--set=" + flag));
    }
    return Scenarios.resolve(draft, Map.of("ACKS", "1"));
  }
}
