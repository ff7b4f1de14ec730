package io.mqlab.store;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Causes;
import io.mqlab.api.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file that the user named, up to a stated size. */
public final class UserFiles {
  private static final int LARGEST_TEXT_BYTES = 1 << 20;

  private UserFiles() {}

  public static String text(Path file) {
    return text(file, LARGEST_TEXT_BYTES);
  }

  public static String text(Path file, int largestBytes) {
    ByteBuffer bytes = ByteBuffer.wrap(bytes(file, largestBytes));
    try {
      return UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      // The decoder has stopped at the first byte that it cannot read.
      long line =
          1 + IntStream.range(0, bytes.position()).filter(at -> bytes.get(at) == '\n').count();
      throw new BadInputException("this is not UTF-8 text. Save it as UTF-8.", e)
          .at(file + ":" + line);
    }
  }

  /** The file's bytes, less a UTF-8 byte-order mark. */
  public static byte[] bytes(Path file, int largestBytes) {
    try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
      byte[] bytes = in.readNBytes(largestBytes);
      refuseIf(
          in.read() >= 0, file + " is larger than the limit of " + Words.bytes(largestBytes) + ".");
      return bytes;
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + " does not exist.", e);
    } catch (IOException e) {
      throw new BadInputException("cannot read " + file + ": " + Causes.ofFile(e) + ".", e);
    }
  }
}
