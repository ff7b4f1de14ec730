package io.mqlab.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher must not hold a benchmark back by leaving out the optimising compiler. */
class CompilerChoiceIT {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "kafka --messages 1000, true",
    "kafka://localhost:9092 --size 100B --messages=1m --rate max --consumers 0 --json, true",
    "amqp://localhost --messages 500k --set consumer.prefetch=300, true",
    "kafka --duration 1m, false",
    "kafka --messages 100m, false",
    "kafka --messages 1000 --tls, false",
    "amqps://localhost --messages 1000, false",
    "kafka://localhost:9092 --config client.properties --messages 1000, false",
    "kafka://localhost:9092 --messages 1000 --set client.security.protocol=SSL, false",
    "kafka --messages 1000 --size 1MiB, false",
    "kafka --messages 1000 --content json, false",
    "kafka --messages 1000 --vary size=100B, false"
  })
  void onlyAShortAndLightRunGoesWithout(String arguments, boolean quickOnly) throws IOException {
    Path java = Files.createDirectory(root.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho \"$@\"\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));

    String command =
        new Mqlab(root)
            .from(installed())
            .with("JAVA_HOME", root.toString())
            .with("MQLAB_JAVA_OPTS", "")
            .run("bench --client wire " + arguments)
            .exits(0)
            .out();

    assertThat(command).contains(arguments);
    assertThat(command.contains("-XX:TieredStopAtLevel=1")).as(command).isEqualTo(quickOnly);
  }

  /** A copy, so that no class archive for the pretended Java is left in the build. */
  private Path installed() throws IOException {
    Files.createFile(root.resolve("mqlab.jar"));
    return Files.copy(
        Path.of("src/main/dist/bin/mqlab"), root.resolve("bin/mqlab"), COPY_ATTRIBUTES);
  }
}
