package io.mqlab.lab.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlTest {
  private static final FaultRequest ORDER =
      new FaultRequest("delay n2", Optional.of("orders"), Map.of("delay", "5ms"));

  @TempDir Path parent;

  @Test
  void anOrderArrivesWholeAndItsRefusalComesBack() {
    List<String> told = new ArrayList<>();
    ControlServer.Handler handler =
        (request, tell, gone) -> {
          tell.accept(request.toString());
          throw new BadInputException("no.");
        };
    try (ControlServer server = new ControlServer(folder(), "kafka", handler)) {
      assertThat(folder().find(Map.of())).isEqualTo(server.socket());
      assertThatThrownBy(() -> ControlClient.send(ORDER, server.socket(), told::add))
          .isInstanceOf(BadInputException.class)
          .hasMessage("no.");
    }
    assertThat(told).containsExactly(ORDER.toString());
    assertThat(folder().path()).isEmptyDirectory();
  }

  @Test
  void anotherUsersOrderIsRefused() {
    ControlFolder ofAnother = new ControlFolder(folder().path(), () -> "another");
    try (ControlServer server =
        new ControlServer(ofAnother, "kafka", (request, tell, gone) -> {})) {
      assertThatThrownBy(() -> ControlClient.send(ORDER, server.socket(), text -> {}))
          .hasMessageContaining("only the user who holds");
      assertThatThrownBy(
              () -> ofAnother.find(Map.of(ControlFolder.VARIABLE, server.socket().toString())))
          .hasMessageContaining("belongs to");
    }
  }

  @Test
  void aFolderThatOthersCanEnterIsRefused() throws IOException {
    Files.setPosixFilePermissions(folder().path(), PosixFilePermissions.fromString("rwxr-xr-x"));

    assertThatThrownBy(this::folder).hasMessageContaining("mode 700");
  }

  @Test
  void theSocketOfAKilledLabIsPassedOverAndRemoved() throws IOException {
    Path stale = folder().path().resolve("kafka-0.sock");
    try (ServerSocketChannel killed = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      killed.bind(UnixDomainSocketAddress.of(stale));
    }
    assertThat(stale.toFile().setLastModified(1000)).isTrue();

    assertThatThrownBy(() -> folder().find(Map.of(ControlFolder.VARIABLE, stale.toString())))
        .hasMessageContaining("no such cluster is up");
    assertThat(stale).doesNotExist();
  }

  private ControlFolder folder() {
    return ControlFolder.of(Map.of("TMPDIR", parent.toString()));
  }
}
