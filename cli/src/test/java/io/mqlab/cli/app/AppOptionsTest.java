package io.mqlab.cli.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppOptionsTest {
  private static final String APP = "--app true --app-reads in --app-writes out";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          kafka --app true --app-writes out                      | how messages go in
          kafka --app true --app-reads in                        | how results come out
          kafka --app-reads in                                   | this goes with --app
          kafka --message 5                                      | give --messages
          kafka --fault kill-app                                 | it needs --app
          kafka --app true --app-reads a --app-writes a          | is named twice
          kafka --app true --app-reads a/b --app-writes out      | no name for a Kafka topic
          kafka --app true --app-post http://a.test --app-writes b | must be localhost
          kafka --app true --app-post http://localhost:1 --app-writes b --app-instances 2 | write {port}
          kafka APP --app-results ls                             | app-results
          kafka APP --message plain                              | has no {id}
          kafka APP --message @/no/such/file                     | /no/such/file
          kafka APP --message-header bare                        | 'NAME: TEXT'
          kafka APP --app-dir /no/such/folder                    | is no folder
          kafka APP --set producer.acks=1                        | the clients are yours
          kafka APP --producers 2                                | cannot go with --app
          kafka APP --fault kill-consumer                        | Use kill-app
          kafka APP --fault packet-loss                          | cannot drop packets
          kafka://localhost:9092 APP                             | only on a cluster that mqlab starts
          etcd APP                                               | cannot test an application
          """)
  void whatCannotBeHonouredIsRefusedBeforeAnythingStarts(String line, String complaint) {
    assertThat(dryRun("verify " + line.replace("APP", APP)).exits(2).err()).contains(complaint);
  }

  @Test
  void aFilesCommandRunsOnlyOnceTheUserHasNamedItAndItsFolder() throws IOException {
    Path file = folder.resolve("theirs.yaml");
    String scenario = "mode: verify\ntarget: kafka\napp: make\napp-reads: in\napp-writes: out\n";
    Files.writeString(file, scenario);

    assertThat(dryRun("run " + file).exits(2).err()).contains("would run the command 'make'");
    assertThat(dryRun("run " + file + " --app make").exits(2).err()).contains("--app-dir");
    dryRun("run " + file + " --app make --app-dir " + folder).exits(0);
    dryRun("run " + file).exits(0);

    Files.writeString(file, scenario.replace("make", "make all"));
    dryRun("run " + file).exits(2);
    Files.writeString(file, scenario.replace("app-writes: out", "app-results: ls"));
    assertThat(dryRun("run " + file).exits(2).err()).contains("would run the command 'ls'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PGPASSWORD=s3cr3t-pw app",
        "app --api http://localhost:80 --db postgres://me:s3cr3t-pw@localhost/db",
        "mysql -u root -ps3cr3t-pw -e go",
        "redis-cli -a s3cr3t-pw keys x",
        "curl -H 'Authorization: Bearer s3cr3t-pw' localhost"
      })
  void aPasswordInACommandIsNotShown(String command) {
    Mqlab.Ended ended =
        dryRun("verify kafka --app-reads in --app-writes out", "--app", command).exits(0);
    assertThat(ended.out() + ended.err()).contains("MQLAB_APP").doesNotContain("s3cr3t-pw");
  }

  private static Mqlab.Ended dryRun(String words, String... more) {
    return InProcess.run(
        InProcess.join(List.of((words + " --dry-run").split(" ")), more).toArray());
  }
}
