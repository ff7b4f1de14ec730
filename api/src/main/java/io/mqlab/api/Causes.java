package io.mqlab.api;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Looks through the wrappers that libraries put round an error. */
public final class Causes {
  private Causes() {}

  /** The error and its causes, outermost first. */
  public static List<Throwable> chain(Throwable error) {
    return ExceptionUtils.getThrowableList(error);
  }

  /** Whether the error, or any of its causes, is of one of these types. */
  public static boolean include(Throwable error, Class<?>... types) {
    return chain(error).stream()
        .anyMatch(it -> Stream.of(types).anyMatch(type -> type.isInstance(it)));
  }

  public static Throwable root(Throwable error) {
    List<Throwable> chain = chain(error);
    return chain.get(chain.size() - 1);
  }

  /** The innermost message, on one line and with no full stop. */
  public static String rootMessage(Throwable error) {
    Throwable root = root(error);
    return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName())
        .strip()
        .replaceAll("\\s+", " ")
        .replaceFirst("\\.$", "");
  }

  /** Why a file could not be used. The JDK's message is often the path and nothing more. */
  public static String ofFile(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "it does not exist";
    } else if (error instanceof AccessDeniedException) {
      return "permission denied";
    } else if (error instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " is a file";
    }
    return error instanceof FileSystemException system && system.getReason() != null
        ? system.getReason()
        : rootMessage(error);
  }
}
