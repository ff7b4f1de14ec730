package io.mqlab.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.lab.cluster.LocalLab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchFolderTest {
  @TempDir Path parent;

  @Test
  void removesOnlyWhatADeadRunLeft() throws IOException {
    Path abandoned = Files.createDirectory(parent.resolve("mqlab-data-1"));
    Files.createFile(abandoned.resolve("mqlab.lock"));
    Path lookAlike = Files.createDirectory(parent.resolve("mqlab-data-of-the-user"));

    try (ScratchFolder living = ScratchFolder.createIn(parent);
        ScratchFolder second = ScratchFolder.createIn(parent)) {
      assertThat(abandoned).doesNotExist();
      assertThat(living.path()).exists().isNotEqualTo(second.path());
    }

    try (Stream<Path> left = Files.list(parent)) {
      assertThat(left).containsExactly(lookAlike);
    }
  }

  @Test
  void willNotBuildANetworkOutsideItsOwnNamespaces() {
    assertThatThrownBy(() -> LocalLab.inNamespaces(List.of("n1"), parent))
        .hasMessageContaining("refusing");
  }
}
