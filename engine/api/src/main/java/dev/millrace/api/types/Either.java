package dev.millrace.api.types;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value of one of two types. */
public final class Either<L, R> {
  private @Nullable L left;
  private @Nullable R right;

  private Either() {}

  public static <L, R> Either<L, R> Left(L value) {
    Either<L, R> either = new Either<>();
    either.left = Objects.requireNonNull(value);
    return either;
  }

  public static <L, R> Either<L, R> Right(R value) {
    Either<L, R> either = new Either<>();
    either.right = Objects.requireNonNull(value);
    return either;
  }

  public boolean isLeft() {
    return left != null;
  }

  public boolean isRight() {
    return right != null;
  }

  public L left() {
    if (left == null) {
      throw new IllegalStateException("This is a right value. Ask isLeft() first.");
    }
    return left;
  }

  public R right() {
    if (right == null) {
      throw new IllegalStateException("This is a left value. Ask isRight() first.");
    }
    return right;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Either<?, ?> that
        && Objects.equals(left, that.left)
        && Objects.equals(right, that.right);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(isLeft() ? left : right);
  }

  @Override
  public String toString() {
    return isLeft() ? "Left(" + left + ")" : "Right(" + right + ")";
  }
}
