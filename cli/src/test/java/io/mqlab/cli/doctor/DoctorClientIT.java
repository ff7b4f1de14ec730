package io.mqlab.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The doctor with no broker to talk to. */
class DoctorClientIT {
  @TempDir Path folder;

  @Test
  void aClientFileIsCheckedWithNoClusterAndKeepsItsSecrets() throws IOException {
    Files.writeString(
        folder.resolve("app.properties"),
        String.join(
            "\r\n",
            "\ufeffgroup.id = billing ",
            "",
            "ssl.key.password=hunter22",
            "ssl.truststore.password=${env:UNSET}",
            "session.timeout.ms=hunter22"));

    Mqlab.Ended run =
        new Mqlab(folder)
            .run("doctor --client-config app.properties --processing-time 1s --json")
            .exits(1);

    assertThat(Json.parse(run.out(), DoctorResult.class).findings())
        .extracting(Finding::rule)
        .startsWith("invalid-setting", "poll-interval");
    assertThat(
            run.out()
                + run.err()
                + Mqlab.read(run.runFolder().report())
                + Mqlab.read(run.runFolder().junit()))
        .doesNotContain("hunter22");
  }

  @Test
  void anUnreachableClusterCannotRunAndLeavesNoFolder() throws IOException {
    int port;
    try (java.net.ServerSocket free =
        new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }

    assertThat(new Mqlab(folder).run("doctor kafka://127.0.0.1:" + port).exits(4).err())
        .contains("nothing listens");
    assertThat(folder.resolve("mqlab-runs")).isEmptyDirectory();
  }
}
