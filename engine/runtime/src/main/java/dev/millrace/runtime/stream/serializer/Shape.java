package dev.millrace.runtime.stream.serializer;

import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a record, tuple or POJO, and how to make one.
 *
 * @param members by name, so that moving a field in the source changes no stored byte
 * @param constructor takes a record's components, and nothing for any other class
 */
record Shape(Class<?> type, List<Member> members, MethodHandle constructor) {
  /**
   * A field.
   *
   * @param position among a record's components
   * @param setter null in a record
   */
  record Member(
      String name,
      TypeInformation<?> type,
      int position,
      MethodHandle getter,
      @Nullable MethodHandle setter) {}

  /** Throws {@link UnstorableException} if the class has no such shape. */
  static Shape of(TypeInformation<?> information) {
    Class<?> type = information.getTypeClass();
    if (type == Object.class || Modifier.isAbstract(type.getModifiers())) {
      throw new UnstorableException(
          "does not tell which class its values have. Declare it with a concrete class");
    }
    Map<Type, TypeInformation<?>> variables = TypeExtractor.variablesOf(information);
    List<String> components =
        type.isRecord()
            ? Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList()
            : List.of();
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      List<Member> members = new ArrayList<>();
      for (Field field : fields(type)) {
        field.setAccessible(true);
        members.add(
            new Member(
                field.getName(),
                TypeExtractor.ofType(field.getGenericType(), variables),
                components.indexOf(field.getName()),
                lookup.unreflectGetter(field),
                type.isRecord() ? null : lookup.unreflectSetter(field)));
      }
      members.sort(Comparator.comparing(Member::name));
      Constructor<?> constructor =
          type.isRecord()
              ? type.getDeclaredConstructor(
                  Arrays.stream(type.getRecordComponents())
                      .map(RecordComponent::getType)
                      .toArray(Class<?>[]::new))
              : type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return new Shape(type, members, lookup.unreflectConstructor(constructor));
    } catch (NoSuchMethodException e) {
      throw new UnstorableException(
          "has no constructor without arguments. Add one, or make it a record or a static class");
    } catch (IllegalAccessException e) {
      throw new UnstorableException("has fields that cannot be set. Make it a record or a POJO");
    }
  }

  private static List<Field> fields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type;
        owner != Object.class && owner != Record.class;
        owner = owner.getSuperclass()) {
      // The JDK keeps what matters in transient or closed fields.
      if (owner.getModule().isNamed() && owner.getName().startsWith("java")) {
        throw new UnstorableException(
            "is not a supported type. Use a record, a POJO or a supported type in its place");
      }
      for (Field field : owner.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          if (fields.stream().anyMatch(other -> other.getName().equals(field.getName()))) {
            throw new UnstorableException(
                "has two fields named '" + field.getName() + "'. Rename one");
          }
          fields.add(field);
        }
      }
    }
    return fields;
  }
}
