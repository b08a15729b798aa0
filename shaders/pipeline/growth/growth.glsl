struct Growth {
    float density;
    float height;
    float near;
    float far;
    float thinning;  // the share of the roots that this pass draws
};
uniform Growth growth;
