package io.mqlab.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.InProcess;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands say of applications' own files. */
class ClientConfigTest {
  private static final Path SAMPLES = Path.of("src/test/resources/client-files");
  private static final String URL = "kafka://127.0.0.1:1";
  private static final String SECRET = "marked-Zq8";

  @TempDir Path folder;

  @Test
  void keysAreNamedAndNoSecretIsShown() throws IOException {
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
    assertThat(
            List.of(
                InProcess.run("bench", URL, "--config", file, "--dry-run"),
                InProcess.run("bench", URL, "--config", file, "--dry-run", "--json"),
                InProcess.run(
                    "doctor", "--client-config", file, "--json", "--out", folder.resolve("d"))))
        .allSatisfy(
            run ->
                assertThat(run.out() + run.err())
                    .contains("stripe")
                    .doesNotContain(SECRET, "own-word"));
  }

  @Test
  void theDoctorSpeaksInTheFilesOwnNames() throws IOException {
    assertThat(doctor(SAMPLES.resolve("application.yml")).findings())
        .filteredOn(it -> it.severity() != Finding.Severity.INFO)
        .extracting(it -> it.rule() + " " + it.remedy())
        .satisfiesExactly(
            acks ->
                assertThat(acks)
                    .isEqualTo("acks Set spring.kafka.producer.acks=all (application.yml:5)."),
            retries -> assertThat(retries).contains("no-retries", "(application.yml:6)"));
    assertThat(doctor(SAMPLES.resolve("shared-names.conf")).settingsFiles().get(0).notes())
        .singleElement()
        .asString()
        .contains("Java was assumed", "librdkafka", "retries could duplicate");
    assertThat(
            doctor(
                    write(
                        "both.properties",
                        "spring.kafka.producer.acks=0;spring.rabbitmq.listener.simple.acknowledge-mode=NONE"))
                .findings())
        .extracting(Finding::remedy)
        .contains(
            "Set spring.kafka.producer.acks=all (both.properties:1).",
            "Set spring.rabbitmq.listener.simple.acknowledge-mode=auto (both.properties:2).",
            "Set spring.rabbitmq.publisher-confirm-type=correlated (add it to both.properties).");
    assertThat(doctor(write("typo.properties", "acks=all;lingre.ms=5")).findings())
        .anyMatch(it -> it.evidence().contains("Did you mean 'linger.ms'?"));
    assertThat(doctor(write("kcat.conf", "group.id=g")).findings())
        .anyMatch(it -> it.remedy().startsWith("Set enable.auto.offset.store=false (add it"));
  }

  @Test
  void aScenarioMayNameOnlyAJarThatWasTrusted() throws IOException {
    Path jar = folder.resolve("login.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    Path scenario = write("s.yaml", "mode: bench\ntarget: kafka\nclient-jar: [login.jar]");

    assertThat(InProcess.run("run", scenario, "--dry-run").exits(2).err()).contains("--client-jar");
    InProcess.run("run", scenario, "--dry-run", "--client-jar", jar).exits(0);
    InProcess.run("run", scenario, "--dry-run").exits(0);
  }

  private DoctorResult doctor(Path file) throws IOException {
    Path out = Files.createTempDirectory(folder, "doctor");
    return Json.parse(
        InProcess.run("doctor", "--client-config", file, "--json", "--out", out).out(),
        DoctorResult.class);
  }

  private Path write(String name, String lines) throws IOException {
    return Files.writeString(
        folder.resolve(name), name.endsWith("ml") ? lines : lines.replace(';', '\n'));
  }
}
