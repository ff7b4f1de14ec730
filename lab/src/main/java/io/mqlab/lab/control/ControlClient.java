package io.mqlab.lab.control;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Io;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Gives an order to a {@link ControlServer}. */
public final class ControlClient {
  private ControlClient() {}

  /** Returns once it has been carried out, and throws the server's refusal if it was not. */
  public static void send(FaultRequest request, Path socket, Consumer<String> told) {
    try (SocketChannel server = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      request.write(new DataOutputStream(Channels.newOutputStream(server)));
      DataInputStream in = new DataInputStream(Channels.newInputStream(server));
      while (true) {
        FaultRequest.Answer kind = FaultRequest.Answer.valueOf(in.readUTF());
        String text = in.readUTF();
        switch (kind) {
          case TOLD -> told.accept(text);
          case BAD_INPUT -> throw new BadInputException(text);
          case CANNOT_RUN -> throw new CannotRunException(text);
          case DONE -> {
            return;
          }
        }
      }
    } catch (EOFException e) {
      throw new CannotRunException("the cluster stopped before the order was carried out.", e);
    } catch (IOException e) {
      throw Io.failure("give the order at " + socket, e);
    }
  }
}
