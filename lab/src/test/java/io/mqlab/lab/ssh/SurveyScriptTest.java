package io.mqlab.lab.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.lab.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurveyScriptTest {
  @TempDir Path folder;

  @Test
  void aProgramThatLacksAnOptionIsNamedWhereThatIsNeeded() throws IOException {
    String all = "tar+ flock+ setsid+ xargs+ setpriv+";
    assertThat(survey(all)).doesNotContain("unfit=", "missing=");

    Path setsid = Files.writeString(folder.resolve("setsid"), "#!/bin/sh\n[ \"$1\" != -w ]\n");
    Files.setPosixFilePermissions(setsid, PosixFilePermissions.fromString("rwx------"));
    assertThat(survey(all)).containsOnlyOnce("unfit=").contains("unfit='setsid' lacks -w");
    assertThat(survey("setsid")).doesNotContain("unfit=");
  }

  private String survey(String programs) {
    return Commands.run(
            Commands.join(
                List.of(
                    "env",
                    "PATH=" + folder + ":" + System.getenv("PATH"),
                    "SSH_CONNECTION=",
                    "HOME=" + folder),
                Scripts.named("survey", List.of("", programs))))
        .text();
  }
}
