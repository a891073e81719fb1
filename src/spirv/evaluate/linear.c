/* Instructions on whole vectors and matrices, by the formulas that define them. */
#include "spirv/evaluate/evaluation.h"

typedef struct Matrix {
    uint32_t rows, columns;
    double at[LIMIT_VECTOR_COMPONENTS]; /* column by column */
} Matrix;

static Matrix load(Evaluation *e, uint32_t operand)
{
    const Constant *constant = &e->operands[operand];
    Matrix matrix = {constant->rows, constant->columns, {0}};
    for (uint32_t i = 0; i < component_count(constant); i++)
        matrix.at[i] = real_operand(e, operand, i);
    return matrix;
}

static void store(Evaluation *e, const Matrix *matrix)
{
    for (uint32_t i = 0; i < component_count(e->result); i++)
        e->result->bits[i] = real_bits(e, matrix->at[i]);
}

static double strided_dot(Evaluation *e, const double *x, uint32_t x_stride, const double *y,
                          uint32_t count)
{
    double sum = real_multiply(e, x[0], y[0]);
    for (size_t i = 1; i < count; i++)
        sum = real_add(e, sum, real_multiply(e, x[i * x_stride], y[i]));
    return sum;
}

static double dot(Evaluation *e, const Matrix *x, const Matrix *y)
{
    return strided_dot(e, x->at, 1, y->at, x->rows);
}

static void lay_flat(Matrix *vector)
{
    vector->columns *= vector->rows;
    vector->rows = 1;
}

/* Every product is a product of matrices, once the right vectors are read as rows. */
void evaluate_product(Evaluation *e)
{
    Matrix left = load(e, 0), right = load(e, 1);
    Matrix product = {e->result->rows, e->result->columns, {0}};
    if (e->op == OpDot || e->op == OpVectorTimesMatrix) {
        lay_flat(&left);
        lay_flat(&product);
    } else if (e->op == OpOuterProduct) {
        lay_flat(&right);
    }
    if (!require(e, left.columns == right.rows && product.rows == left.rows &&
                        product.columns == right.columns))
        return;
    for (size_t column = 0; column < product.columns; column++)
        for (size_t row = 0; row < product.rows; row++)
            product.at[column * product.rows + row] = strided_dot(
                e, &left.at[row], left.rows, &right.at[column * right.rows], right.rows);
    store(e, &product);
}

void evaluate_transpose(Evaluation *e)
{
    const Constant *from = e->operands;
    Constant *to = e->result;
    if (!require(e, from->rows == to->columns && from->columns == to->rows))
        return;
    for (uint32_t column = 0; column < to->columns; column++)
        for (uint32_t row = 0; row < to->rows; row++)
            to->bits[column * to->rows + row] = from->bits[row * from->rows + column];
}

/* Of the square part that two masks select. It recurses once for each of at most four columns. */
static double determinant(Evaluation *e, const Matrix *matrix, uint32_t rows, uint32_t columns)
{
    if (!columns)
        return 1;
    const double *column = &matrix->at[(size_t)lowest_bit_index(columns) * matrix->rows];
    double sum = -0.0, sign = 1;
    for (uint32_t left = rows; left; left &= left - 1, sign = -sign) {
        uint32_t row = lowest_bit_index(left);
        double minor = determinant(e, matrix, rows & ~(1u << row), columns & (columns - 1));
        sum = real_add(e, sum, real_multiply(e, sign * column[row], minor));
    }
    return sum;
}

void evaluate_determinant(Evaluation *e)
{
    Matrix matrix = load(e, 0);
    uint32_t all = (uint32_t)low_bits(matrix.rows);
    if (require(e, matrix.rows == matrix.columns))
        e->result->bits[0] = real_bits(e, determinant(e, &matrix, all, all));
}

void evaluate_inverse(Evaluation *e)
{
    Matrix matrix = load(e, 0), inverse = matrix;
    if (!require(e, matrix.rows == matrix.columns))
        return;
    uint32_t size = matrix.rows, all = (uint32_t)low_bits(size);
    double whole = determinant(e, &matrix, all, all);
    for (uint32_t column = 0; column < size; column++) {
        for (uint32_t row = 0; row < size; row++) {
            double minor = determinant(e, &matrix, all & ~(1u << column), all & ~(1u << row));
            inverse.at[column * size + row] =
                real_divide(e, (row + column) % 2 ? -minor : minor, whole);
        }
    }
    store(e, &inverse);
}

static double length(Evaluation *e, const Matrix *x)
{
    return x->rows == 1 ? math_abs(x->at[0]) : real_sqrt(e, dot(e, x, x));
}

/* x = x_factor * x - y_factor * y */
static void subtract_scaled(Evaluation *e, Matrix *x, double x_factor, const Matrix *y,
                            double y_factor)
{
    for (uint32_t i = 0; i < x->rows; i++)
        x->at[i] = real_subtract(e, real_multiply(e, x_factor, x->at[i]),
                                 real_multiply(e, y_factor, y->at[i]));
}

static void divide(Evaluation *e, Matrix *x, double divisor)
{
    for (uint32_t i = 0; i < x->rows; i++)
        x->at[i] = real_divide(e, x->at[i], divisor);
}

static Matrix cross(Evaluation *e, const Matrix *x, const Matrix *y)
{
    Matrix result = {3, 1, {0}};
    require(e, x->rows == 3);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        result.at[i] = real_subtract(e, real_multiply(e, x->at[j], y->at[k]),
                                     real_multiply(e, y->at[j], x->at[k]));
    }
    return result;
}

static void refract(Evaluation *e, Matrix *incident, const Matrix *normal, double eta)
{
    double cosine = dot(e, normal, incident);
    double sine_squared = real_subtract(e, 1, real_multiply(e, cosine, cosine));
    double k = real_subtract(e, 1, real_multiply(e, real_multiply(e, eta, eta), sine_squared));
    if (k < 0)
        *incident = (Matrix){0};
    else
        subtract_scaled(e, incident, eta, normal,
                        real_add(e, real_multiply(e, eta, cosine), real_sqrt(e, k)));
}

void evaluate_geometry(Evaluation *e)
{
    Matrix x = load(e, 0), y = e->operand_count > 1 ? load(e, 1) : x;
    switch (e->op) {
    case GlslDistance:
        subtract_scaled(e, &x, 1, &y, 1);
        x.at[0] = length(e, &x);
        break;
    case GlslLength: x.at[0] = length(e, &x); break;
    case GlslCross: x = cross(e, &x, &y); break;
    case GlslNormalize: divide(e, &x, length(e, &x)); break;
    case GlslFaceForward: {
        Matrix reference = load(e, 2);
        divide(e, &x, dot(e, &reference, &y) < 0 ? 1 : -1);
        break;
    }
    case GlslReflect: subtract_scaled(e, &x, 1, &y, real_multiply(e, 2, dot(e, &y, &x))); break;
    default: /* GlslRefract */ refract(e, &x, &y, real_round(e, real_operand(e, 2, 0)));
    }
    store(e, &x);
}
